//! Rewrites who owns an object's fields.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::ManagedFieldsEntry as Entry;
use serde_json::{Value, json};

const CONTROLLER: &str = "argocd-controller";

/// Whether Helm or one of Argo CD's syncs wrote these fields.
pub fn is_installers(entry: &Entry) -> bool {
    let manager = entry.manager.as_deref().unwrap_or_default();
    let is_installer = ["helm", CONTROLLER, "argocd-application-controller"].contains(&manager)
        || manager.starts_with("terraform-provider-helm");
    is_installer && entry.subresource.is_none()
}

/// The entries with all that the installers wrote joined into one, as if Argo CD had applied it.
/// It is `None` if they are that way already.
///
/// Argo CD does this itself only from 3.1 on, and for one manager. Without it, old volumes and
/// sidecars would stay in the pods, and refer to ConfigMaps that the handover prunes.
pub fn transferred(entries: &[Entry]) -> Option<Vec<Entry>> {
    let (taken, mut kept): (Vec<_>, Vec<_>) = entries.iter().cloned().partition(is_installers);
    let mut joined = taken.first()?.clone();
    joined.manager = Some(CONTROLLER.into());
    joined.operation = Some("Apply".into());
    for fields in taken[1..].iter().flat_map(|entry| &entry.fields_v1) {
        unite(&mut joined.fields_v1.get_or_insert_default().0, &fields.0);
    }
    kept.push(joined.clone());
    (taken != [joined]).then_some(kept)
}

/// Adds one field set to another. A field is in a set if its map is empty or has the key ".".
fn unite(set: &mut Value, other: &Value) {
    if (*set == json!({})) != (*other == json!({})) {
        set["."] = json!({});
    }
    for (key, fields) in other.as_object().into_iter().flatten() {
        match set.get_mut(key) {
            Some(own) => unite(own, fields),
            None => set[key] = fields.clone(),
        }
    }
}
