//! What the modules say of their Secrets, in the ConfigMaps of charts/tokens.

use argocd_stack_cluster::Cluster;
use argocd_stack_contract::names::TOKENS;
use argocd_stack_contract::object::Data;
use k8s_openapi::api::core::v1::ConfigMap;
use serde_json::Value;

use crate::error::Result;

/// The Secrets that a Job makes when no secret is in the state.
const MADE_IN_CLUSTER: [&str; 2] = ["argocd-redis", "argocd-initial-admin-secret"];

pub struct Wanted {
    /// The input `secrets_in_state`. An install from before that input has it on.
    pub in_state: bool,
    /// The label of the bootstrap's `server_secretkey_rotation`.
    pub key_rotation: String,
    /// The names of the user's own Secrets that the configuration refers to.
    named: Vec<String>,
}

impl Wanted {
    pub async fn read(cluster: &Cluster) -> Result<Self> {
        let mut all = Self {
            in_state: true,
            key_rotation: String::new(),
            named: Vec::new(),
        };
        for name in TOKENS {
            let input: ConfigMap = cluster.get(name).await?.unwrap_or_default();
            let json = input.bytes("wanted").unwrap_or_default();
            let wanted: Value = serde_json::from_slice(json).unwrap_or_default();
            all.in_state &= wanted["inState"] != false;
            all.key_rotation += wanted["rotations"]["keyRotation"]
                .as_str()
                .unwrap_or_default();
            let named = wanted["named"].as_array().into_iter().flatten();
            all.named
                .extend(named.filter_map(|it| Some(it["name"].as_str()?.into())));
        }
        Ok(all)
    }

    /// Whether the modules need this Secret, and may have written it before `secrets_in_state` was turned off.
    pub fn expects(&self, secret: &str) -> bool {
        !self.in_state
            && (self.named.iter().any(|name| name == secret) || MADE_IN_CLUSTER.contains(&secret))
    }
}
