//! What a module asks of its tokens Job, as the ConfigMap of that release's name repeats it.

use std::collections::BTreeMap;

use k8s_openapi::api::core::v1::ConfigMap;
use serde::Deserialize;

use crate::object::Data;

/// The value `wanted` of `charts/tokens`, as far as the CLI reads it.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Wanted {
    /// The module whose ledger it keeps: `bootstrap` or `final`.
    pub owner: String,
    /// The module's input `secrets_in_state`.
    pub in_state: bool,
    pub accounts: BTreeMap<String, Account>,
    pub lifetime_seconds: i64,
    pub renew_before_seconds: i64,
    pub named: Vec<Named>,
}

#[derive(Deserialize)]
pub struct Account {
    /// The Secret that receives the token. It is empty if Terraform issues the token.
    #[serde(default)]
    pub secret: String,
}

/// A key of one of the user's own Secrets, which an input names.
#[derive(Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "camelCase")]
pub struct Named {
    pub name: String,
    pub key: String,
    /// The labels without which Argo CD does not read the Secret.
    pub labels: BTreeMap<String, String>,
    pub input: String,
    /// The component that reads it once, at start. It is empty if none does.
    pub read_by: String,
}

impl Wanted {
    /// `None` if the ConfigMap's key `wanted` cannot be parsed.
    pub fn read(input: &ConfigMap) -> Option<Self> {
        serde_json::from_str(input.text("wanted")?).ok()
    }

    /// Whether the chart has a CronJob, which renews tokens and watches what pods read at start.
    pub fn is_scheduled(&self) -> bool {
        let renews = self.lifetime_seconds > 0 && !self.accounts.is_empty();
        !self.in_state && (renews || self.named.iter().any(|it| !it.read_by.is_empty()))
    }
}
