//! The checks, as data. Each judges what was seen, and asks the cluster nothing.

mod accounts;
mod application;
mod exposure;
mod login;
mod login_settings;
mod parameters;
mod rbac;
mod redis;
mod references;
mod releases;
mod soundness;
mod state;
mod tokens;
mod unrecorded;
mod version;
mod workloads;

use super::Severity;
use super::seen::{Seen, Sight};
use crate::repair::{Action, Repair};

/// In the order in which their repairs are applied.
pub(super) const ALL: &[&[Check]] = &[
    releases::CHECKS,
    workloads::CHECKS,
    redis::CHECKS,
    application::CHECKS,
    login::CHECKS,
    login_settings::CHECKS,
    references::CHECKS,
    rbac::CHECKS,
    accounts::CHECKS,
    tokens::CHECKS,
    exposure::CHECKS,
    version::CHECKS,
    state::CHECKS,
    unrecorded::CHECKS,
];

pub(super) struct Check {
    pub id: &'static str,
    pub expects: &'static str,
    pub severity: Severity,
    pub needs: Needs,
    pub probe: fn(&Seen) -> Faults,
    pub remedy: &'static str,
}

pub(super) enum Needs {
    Nothing,
    Install,
    Directory,
}

type Faults = Sight<Vec<Fault>>;

/// One thing that a check found. What it leaves out comes from the check.
pub(super) struct Fault {
    pub evidence: String,
    pub severity: Option<Severity>,
    pub remedy: Option<String>,
    pub repair: Option<Repair>,
    pub temporary: bool,
}

impl Fault {
    pub fn new(evidence: impl Into<String>) -> Self {
        Self {
            evidence: evidence.into(),
            severity: None,
            remedy: None,
            repair: None,
            temporary: false,
        }
    }

    fn severity(mut self, severity: Severity) -> Self {
        self.severity = Some(severity);
        self
    }

    fn remedy(mut self, remedy: impl Into<String>) -> Self {
        self.remedy = Some(remedy.into());
        self
    }

    fn repair(mut self, description: impl Into<String>, action: Action) -> Self {
        self.repair = Some(Repair::new(description.into(), action));
        self
    }

    fn temporary(mut self, temporary: bool) -> Self {
        self.temporary = temporary;
        self
    }
}

const RECOVER: &str = "Run `argocd-stack recover`.";

fn faults(evidence: impl IntoIterator<Item = String>) -> Faults {
    Ok(evidence.into_iter().map(Fault::new).collect())
}
