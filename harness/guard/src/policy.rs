//! What an environment lets through.

use std::collections::BTreeMap;

use argocd_stack_contract::resources::KEY_GENERATORS;
use argocd_stack_token::now;

use crate::report::{Danger, Finding, Verdict};

const ALLOWED: &str = "This environment allows deletions.";
const ADD: &str = "To allow it, add to the environment's approvals in argocd-stack.toml";
const KEY_WRITER: &str = "kubernetes_secret_v1_data.argocd";

/// An environment's approvals, from the config file. The default approves nothing.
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

/// What lets a dangerous change through.
pub(crate) enum Needs {
    /// An approval of the address, or `allow_deletions`.
    Address,
    /// As `Address`, or the approval of the bootstrap's new key, which this change only follows.
    AnyKey,
    Version(String),
    /// It is only a notice, with this advice.
    Nothing(&'static str),
}

impl Subject {
    pub fn version(text: &str) -> Self {
        Self::Version(text.strip_prefix('v').unwrap_or(text).into())
    }

    fn is_signing_key(&self) -> bool {
        let mut names = KEY_GENERATORS.iter().chain([&KEY_WRITER]);
        matches!(self, Self::Address(it) if names.any(|name| it.trim_end_matches("[0]").ends_with(name)))
    }
}

impl Policy {
    pub fn new(allow_deletions: bool, mut approvals: Vec<(Subject, Approval)>) -> Self {
        // Of two approvals for one subject, the one that expires later counts.
        approvals.sort_by_key(|(_, approval)| approval.last_second);
        Self {
            allow_deletions,
            approvals: approvals.into_iter().collect(),
        }
    }

    pub(crate) fn judge(
        &self,
        address: &str,
        danger: Danger,
        why: String,
        needs: Needs,
    ) -> Finding {
        let (verdict, resolution) = self.resolve(address, &needs);
        Finding {
            address: address.into(),
            danger,
            explanation: why,
            verdict,
            resolution,
        }
    }

    fn resolve(&self, address: &str, needs: &Needs) -> (Verdict, String) {
        let (subject, key, value) = match needs {
            Needs::Nothing(advice) => return (Verdict::Notice, advice.to_string()),
            Needs::Version(it) => (Subject::version(it), "argocd_version", it.as_str()),
            _ => (Subject::Address(address.into()), "address", address),
        };
        let any_key = matches!(needs, Needs::AnyKey);
        let fits = |it: &Subject| *it == subject || (any_key && it.is_signing_key());
        let candidates = self.approvals.iter().filter(|(it, _)| fits(it));
        match candidates.map(|it| it.1).max_by_key(|it| it.last_second) {
            Some(approval) if now() <= approval.last_second => {
                let reason = approval.reason.as_ref().filter(|it| !it.is_empty());
                let reason = reason.map_or(".".into(), |it| format!(": {it}"));
                let until = &approval.expires;
                (Verdict::Approved, format!("Approved until {until}{reason}"))
            }
            _ if self.allow_deletions && key == "address" => (Verdict::Allowed, ALLOWED.into()),
            Some(Approval { expires, .. }) => (
                Verdict::Expired,
                format!("Its approval expired on {expires}. If it still holds, set a later date."),
            ),
            None => {
                let value = toml::Value::from(value);
                let advice = format!("{ADD}: {{ {key} = {value}, expires = YYYY-MM-DD }}");
                (Verdict::Unapproved, advice)
            }
        }
    }
}
