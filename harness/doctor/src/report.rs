//! The result of an examination.

use std::path::PathBuf;

use serde::Serialize;

use crate::action::Repair;

/// What the checks found. It holds no secret.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Report {
    pub context: Option<String>,
    pub namespace: Option<String>,
    pub directory: Option<PathBuf>,
    pub findings: Vec<Finding>,
    /// The checks that could not tell, because they got no answer or had nothing to examine.
    pub skipped: Vec<Skipped>,
    /// The ids of the checks that found no fault, or that do not apply to this install.
    pub passed: Vec<&'static str>,
    /// Argo CD's own Application, if its status holds an error that may be out of date.
    #[serde(skip)]
    pub(crate) failing_application: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// The check's id.
    pub check: &'static str,
    pub severity: Severity,
    /// What holds on a healthy install.
    pub expects: &'static str,
    pub evidence: String,
    pub remedy: String,
    /// What `recover` would do about it.
    pub repair: Option<Repair>,
    /// It may end by itself, as a pod's start does.
    #[serde(skip)]
    pub(super) temporary: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// Something does not work, or the next apply would fail or do harm.
    Error,
    /// It works for now, or the next apply cures it.
    Warning,
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Skipped {
    pub check: &'static str,
    pub reason: String,
}

impl Report {
    /// Each repair once, in the order in which to apply them.
    pub fn repairs(&self) -> Vec<&Repair> {
        let mut repairs = Vec::new();
        for repair in self.findings.iter().filter_map(|f| f.repair.as_ref()) {
            if !repairs.contains(&repair) {
                repairs.push(repair);
            }
        }
        repairs
    }

    pub fn errors(&self) -> impl Iterator<Item = &Finding> {
        (self.findings.iter()).filter(|finding| finding.severity == Severity::Error)
    }

    /// Whether waiting may end every error: pods are starting, or a sync is running.
    pub fn is_settling(&self) -> bool {
        self.findings.iter().any(|finding| finding.temporary)
            && self.errors().all(|error| error.temporary)
    }
}
