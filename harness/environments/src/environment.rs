//! An environment, as the config file describes it.

use std::collections::BTreeSet;

use argocd_stack_guard::Policy;
use argocd_stack_terraform::Engine;

#[derive(Clone, Debug, PartialEq)]
pub struct Environment {
    pub(crate) name: String,
    pub(crate) engine: Option<Engine>,
    pub(crate) directories: Vec<Directory>,
    pub(crate) shared: Vec<String>,
    pub(crate) policy: Policy,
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
}
