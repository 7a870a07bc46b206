//! What a check is, and what it finds.

use crate::action::{Action, Repair};
use crate::prelude::*;
use crate::report::Severity;
use crate::seen::Seen;

pub struct Check {
    pub id: &'static str,
    pub expects: &'static str,
    pub severity: Severity,
    pub probe: fn(&Seen) -> Faults,
    pub remedy: &'static str,
}

impl Check {
    /// A check whose faults are errors, unless they say otherwise.
    pub const fn error(id: &'static str, probe: fn(&Seen) -> Faults) -> Self {
        Self {
            id,
            expects: "",
            severity: Severity::Error,
            probe,
            remedy: "",
        }
    }

    pub const fn warning(id: &'static str, probe: fn(&Seen) -> Faults) -> Self {
        let mut check = Self::error(id, probe);
        check.severity = Severity::Warning;
        check
    }

    pub const fn expects(self, expects: &'static str) -> Self {
        Self { expects, ..self }
    }

    pub const fn remedy(self, remedy: &'static str) -> Self {
        Self { remedy, ..self }
    }
}

/// What must be there before a group of checks is run.
pub enum Needs {
    Nothing,
    /// Without the ConfigMap `argocd-cm`, the check cannot tell.
    Install,
    /// Without a Terraform directory, the check is left out of the report.
    Directory,
}

/// A check passes with no fault, fails with any, and cannot tell with an error.
pub type Faults = Known<Vec<Fault>>;

/// One thing that is wrong. Unless it has a severity and a remedy, it gets those of its check.
#[derive(Default)]
pub struct Fault {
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
            ..Self::default()
        }
    }

    pub fn severity(mut self, severity: Severity) -> Self {
        self.severity = Some(severity);
        self
    }

    pub fn remedy(mut self, remedy: impl Into<String>) -> Self {
        self.remedy = Some(remedy.into());
        self
    }

    pub fn repair(mut self, description: String, action: Action) -> Self {
        self.repair = Some(Repair {
            description,
            action,
        });
        self
    }

    pub fn temporary(mut self, temporary: bool) -> Self {
        self.temporary = temporary;
        self
    }
}

pub const RECOVER: &str = "Run `argocd-stack recover`.";

pub fn faults(evidence: impl IntoIterator<Item = String>) -> Faults {
    Ok(evidence.into_iter().map(Fault::new).collect())
}

/// Joins the parts of a check. A fault in one part is reported whatever the others could see, and
/// the check passes only if every part does.
pub fn combine(parts: impl IntoIterator<Item = Faults>) -> Faults {
    let (mut faults, mut gap) = (Vec::new(), None);
    for part in parts {
        match part {
            Ok(more) => faults.extend(more),
            Err(next) => gap = gap.or(Some(next)),
        }
    }
    gap.filter(|_| faults.is_empty()).map_or(Ok(faults), Err)
}
