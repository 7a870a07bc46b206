//! An environment, as the config file describes it.

use std::collections::BTreeSet;

use argocd_stack_guard::Policy;
use argocd_stack_terraform::Engine;
use serde::Serialize;

#[derive(Clone, Debug, PartialEq)]
pub struct Environment {
    pub(crate) name: String,
    pub(crate) engine: Option<Engine>,
    pub(crate) directories: Vec<Directory>,
    pub(crate) shared: Vec<String>,
    pub(crate) policy: Policy,
    pub(crate) runner: Option<RunnerSettings>,
}

/// Where an environment's Jobs run, and what they are given.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct RunnerSettings {
    /// Each user may have another name for the cluster, so a plan does not depend on it.
    #[serde(skip)]
    pub context: String,
    pub namespace: String,
    pub repository: String,
    pub secrets: Vec<String>,
    pub config_maps: Vec<String>,
    pub image: String,
    pub drift_schedule: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Directory {
    pub path: String,
    /// The paths of all directories that come before it, directly or not.
    pub upstream: BTreeSet<String>,
    /// Its imports, as the text of Terraform's import blocks.
    pub imports: String,
}

impl Environment {
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn policy(&self) -> &Policy {
        &self.policy
    }

    /// Whether its Terraform runs in a cluster.
    pub fn has_runner(&self) -> bool {
        self.runner.is_some()
    }
}
