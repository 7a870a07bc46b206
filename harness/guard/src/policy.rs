//! What an environment lets through.

use std::collections::BTreeSet;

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
    approvals: BTreeSet<Approval>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Approval {
    pub address: Option<String>,
    pub version: Option<String>,
    pub expires: String,
    pub last_second: i64,
    pub reason: Option<String>,
}

/// A danger, its explanation, and what lets it through.
pub(crate) type Concern = (Danger, String, Needs);
/// Each comes with the address by which it is approved.
pub(crate) type Concerns = Vec<(String, Concern)>;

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

impl Policy {
    pub fn new(allow_deletions: bool, approvals: BTreeSet<Approval>) -> Self {
        Self {
            allow_deletions,
            approvals,
        }
    }

    pub(crate) fn judge(&self, address: String, (danger, explanation, needs): Concern) -> Finding {
        let (verdict, resolution) = self.resolve(&address, &needs);
        Finding {
            address,
            danger,
            explanation,
            verdict,
            resolution,
        }
    }

    fn resolve(&self, address: &str, needs: &Needs) -> (Verdict, String) {
        let (key, value) = match needs {
            Needs::Nothing(advice) => return (Verdict::Notice, advice.to_string()),
            Needs::Version(version) => ("argocd_version", toml::Value::from(version.as_str())),
            _ => ("address", address.into()),
        };
        let bare = |version: &str| version.trim_start_matches('v').to_owned();
        let fits = |it: &&Approval| match (needs, &it.address) {
            (Needs::Version(new), _) => it.version.as_deref().map(bare) == Some(bare(new)),
            (Needs::AnyKey, Some(other)) if makes_key(other) => true,
            (_, approved) => approved.as_deref() == Some(address),
        };
        match (self.approvals.iter().filter(fits)).max_by_key(|it| it.last_second) {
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
                let advice = format!("{ADD}: {{ {key} = {value}, expires = YYYY-MM-DD }}");
                (Verdict::Unapproved, advice)
            }
        }
    }
}

/// Whether this is the address of a resource that generates or writes the signing key.
fn makes_key(address: &str) -> bool {
    let mut names = KEY_GENERATORS.iter().chain([&KEY_WRITER]);
    names.any(|name| address.trim_end_matches("[0]").ends_with(name))
}
