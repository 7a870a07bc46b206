//! The values that Helm recorded for the release `argocd`.

use std::io::Read;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::read::GzDecoder;
use k8s_openapi::api::core::v1::Secret;
use kube::ResourceExt;
use serde_json::{Value, json};

use super::error::{AdoptError, Result};

/// A wrapper chart, as the old module's is, has Argo CD's values under this key.
pub const WRAPPER_KEY: &str = "argo-cd";

/// The user's values in the deployed revision, or else in the last one.
pub fn values(revisions: &[Secret]) -> Result<Option<Value>> {
    let rank = |secret: &&Secret| {
        let label = |name| secret.labels().get(name).cloned().unwrap_or_default();
        let number: u64 = label("version").parse().unwrap_or(0);
        (label("status") == "deployed", number)
    };
    let Some(revision) = revisions.iter().max_by_key(rank) else {
        return Ok(None);
    };
    let release = decode(revision).ok_or_else(|| {
        AdoptError::Install(format!(
            "the Secret {} is no readable Helm release, so its values would be lost. Copy them into helm_values, delete that Secret and run adopt again",
            revision.name_any()
        ))
    })?;
    let (given, defaults) = (&release["config"], &release["chart"]["values"]);
    let mut values = json!({});
    if given[WRAPPER_KEY].is_object() || defaults[WRAPPER_KEY].is_object() {
        merge(&mut values, &defaults[WRAPPER_KEY]);
        merge(&mut values, &given[WRAPPER_KEY]);
    } else {
        merge(&mut values, given);
    }
    Ok(Some(values))
}

fn decode(secret: &Secret) -> Option<Value> {
    let text = &secret.data.as_ref()?.get("release")?.0;
    let compressed = BASE64_STANDARD.decode(text).ok()?;
    let mut json = Vec::new();
    GzDecoder::new(&*compressed).read_to_end(&mut json).ok()?;
    serde_json::from_slice(&json).ok()
}

/// Merges maps recursively; anything else in `over` wins.
pub fn merge(base: &mut Value, over: &Value) {
    for (key, value) in over.as_object().into_iter().flatten() {
        if base[key].is_object() && value.is_object() {
            merge(&mut base[key], value);
        } else {
            base[key] = value.clone();
        }
    }
}
