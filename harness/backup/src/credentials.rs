//! `argocd-secret`: the signing key, the passwords, the token lists and the modules' ledgers.

use argocd_stack_cluster::Cluster;
use argocd_stack_cluster::account::signing_key;
use argocd_stack_contract::names::{SECRET, SIGNING_KEY};
use k8s_openapi::ByteString;
use k8s_openapi::api::core::v1::Secret;
use serde_json::{Map, Value, json};

use crate::error::Result;
use crate::file::{Backup, LeftOut};
use crate::manifest::{Content, Kind, Manifest};
use crate::owners::CONFIGURATION;
use crate::wanted::Wanted;

/// The field managers of the keys that the modules' inputs give, such as a webhook's secret.
const INPUTS: [&str; 2] = ["argocd-stack-bootstrap-values", "argocd-stack-final"];
const ROTATIONS: &str = "argocd-stack.rotations";
const LEDGERS: &str = "argocd-stack.tokens.";

/// Adds the Secret to the backup, without the keys that the next apply writes anyway.
pub async fn save(cluster: &Cluster, wanted: &Wanted, backup: &mut Backup) -> Result<()> {
    let live: Secret = cluster.require(SECRET).await?;
    signing_key(&live)?;
    let fields = Map::from_iter([
        ("type".into(), json!(live.type_)),
        ("data".into(), json!(live.data)),
    ]);
    let metadata = live.metadata;
    let mut secret = Manifest::new(Kind::Secret, Content { metadata, fields });
    let mut data = secret.data();
    // An install that has left the default mode still has those managers, and nothing writes their keys.
    for key in secret.keys_of(|manager| wanted.in_state && INPUTS.contains(&manager)) {
        data.remove(&key);
        backup.left_out.push(LeftOut::new(
            format!("key {key} of {SECRET}"),
            CONFIGURATION,
        ));
    }
    // Only the Job records rotations. With no record, it would keep a key that was rotated after a change of mode.
    if wanted.in_state {
        let labels =
            json!({ "admin": "", "key": "", "keyRotation": wanted.key_rotation, "redis": "" });
        data.insert(
            ROTATIONS.into(),
            json!(ByteString(labels.to_string().into())),
        );
    }
    secret.set("data", data.into());
    backup.objects.push(secret.portable());
    Ok(())
}

pub fn has_other_key(saved: &Manifest, live: &Manifest) -> bool {
    let [saved, live] = [saved, live].map(|it| &it.field("data")[SIGNING_KEY]);
    !live.is_null() && live != saved
}

/// The saved keys that may be added to the live Secret.
///
/// A Secret that an apply or Argo CD has written to takes no token and no password, since what it lacks
/// may have been revoked. Argo CD removes an account's whole list with its last token.
pub fn missing_keys(saved: &Manifest, live: &Manifest, is_installed: bool) -> Map<String, Value> {
    let (mut missing, live) = (saved.data(), live.data());
    let is_in_use = live.keys().any(|key| key.starts_with(LEDGERS))
        || (is_installed && live.contains_key(SIGNING_KEY));
    missing.retain(|key, _| !live.contains_key(key) && (!is_in_use || key == SIGNING_KEY));
    missing
}
