//! What an environment lets through.

use std::collections::BTreeSet;

use argocd_stack_contract::resources::KEY_GENERATORS;
use argocd_stack_terraform::modules::without_keys;
use argocd_stack_token::now;

use crate::report::{Danger, Finding, Verdict};

const ALLOWED: &str = "This environment allows deletions.";
const ADD: &str = "To allow it, add to the environment's approvals in argocd-stack.toml";
/// What writes the signing key: a resource, or with `secrets_in_state = false` a release's Job.
const KEY_WRITERS: [&str; 2] = [
    "kubernetes_secret_v1_data.argocd",
    "module.token_lists.helm_release.this",
];
/// The resources whose addresses had no `[0]` in the first release, as approvals still name them.
const NOW_COUNTED: [&str; 8] = [
    "kubernetes_secret_v1.initial_admin_password",
    "kubernetes_secret_v1.redis",
    "kubernetes_secret_v1_data.argocd",
    "kubernetes_secret_v1_data.checksum_salt",
    "kubernetes_secret_v1_data.from_helm_values",
    "module.admin_password.kubernetes_secret_v1_data.this",
    "module.token_lists.kubernetes_secret_v1_data.this",
    "random_password.checksum_salt",
];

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
            (_, approved) => approved.as_ref().is_some_and(|it| names(it, address)),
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

/// Whether an approval's address is this one, as it is now or as the first release had it.
fn names(approved: &str, address: &str) -> bool {
    let is_counted = || (NOW_COUNTED.iter()).any(|it| without_keys(approved).ends_with(it));
    approved == address || (address.strip_suffix("[0]") == Some(approved) && is_counted())
}

/// Whether this is the address of a resource that generates or writes the signing key.
fn makes_key(address: &str) -> bool {
    let mut names = KEY_GENERATORS.iter().chain(&KEY_WRITERS);
    names.any(|name| address.trim_end_matches("[0]").ends_with(name))
}
