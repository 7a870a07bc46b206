//! What an environment lets through.

use std::collections::BTreeMap;

use argocd_stack_token::now;

use super::{Danger, Finding, Verdict, stack};

/// The default approves nothing. Any other comes from the config file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Policy {
    allow_deletions: bool,
    approvals: BTreeMap<Subject, Approval>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    Address(String),
    /// Without a leading `v`.
    Version(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Approval {
    pub expires: String,
    pub last_second: i64,
    pub reason: Option<String>,
}

/// A change that the policy has yet to judge.
pub(super) struct Concern {
    pub address: String,
    pub danger: Danger,
    pub explanation: String,
    pub needs: Needs,
}

pub(super) enum Needs {
    /// An approval of the address, or leave to delete.
    Address,
    /// As `Address`, or the approval of the bootstrap's new key, which this change only follows.
    AnyKey,
    Version(String),
    Nothing,
}

impl Subject {
    pub fn version(text: &str) -> Self {
        Self::Version(text.strip_prefix('v').unwrap_or(text).into())
    }
}

impl Policy {
    pub fn new(allow_deletions: bool, mut approvals: Vec<(Subject, Approval)>) -> Self {
        // Of two for one subject, the later counts.
        approvals.sort_by_key(|(_, approval)| approval.last_second);
        Self {
            allow_deletions,
            approvals: approvals.into_iter().collect(),
        }
    }

    pub(super) fn judge(&self, concern: Concern) -> Finding {
        let (verdict, resolution) = self.resolve(&concern);
        Finding {
            address: concern.address,
            danger: concern.danger,
            explanation: concern.explanation,
            verdict,
            resolution,
        }
    }

    fn resolve(&self, concern: &Concern) -> (Verdict, String) {
        let address = &concern.address;
        let (subject, key, value) = match &concern.needs {
            Needs::Nothing => {
                let advice = "Set argocd_version, and the guard can check it.";
                return (Verdict::Notice, advice.into());
            }
            Needs::Version(version) => (Subject::version(version), "argocd_version", version),
            _ => (Subject::Address(address.clone()), "address", address),
        };
        let mut candidates = Vec::from_iter(self.approvals.get(&subject));
        if let Needs::AnyKey = concern.needs {
            let keys = self.approvals.iter().filter(
                |(subject, _)| matches!(subject, Subject::Address(it) if stack::names_a_key(it)),
            );
            candidates.extend(keys.map(|(_, approval)| approval));
        }
        match candidates.into_iter().max_by_key(|it| it.last_second) {
            Some(approval) if now() <= approval.last_second => {
                let reason = approval.reason.as_ref().filter(|it| !it.is_empty());
                let reason = reason.map_or(".".into(), |it| format!(": {it}"));
                let until = &approval.expires;
                (Verdict::Approved, format!("Approved until {until}{reason}"))
            }
            _ if self.allow_deletions && key == "address" => (
                Verdict::Allowed,
                "This environment allows deletions.".into(),
            ),
            Some(Approval { expires, .. }) => (
                Verdict::Expired,
                format!("Its approval expired on {expires}. If it still holds, set a later date."),
            ),
            None => (
                Verdict::Unapproved,
                format!(
                    "To allow it, add to the environment's approvals in argocd-stack.toml: {{ {key} = {}, expires = YYYY-MM-DD }}",
                    toml::Value::from(value.as_str())
                ),
            ),
        }
    }
}
