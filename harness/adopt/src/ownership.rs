//! Rewrites who owns an object's fields.

use serde_json::{Value, json};

const CONTROLLER: &str = "argocd-controller";

/// The managed fields, with those of Helm and of client-side syncs made Argo CD's applied ones.
///
/// Argo CD does this itself only from 3.1 on, and for one manager. Without it, old volumes and
/// sidecars would stay in the pods, and refer to ConfigMaps that the handover prunes.
pub fn transferred(entries: &Value) -> Option<Vec<Value>> {
    let (mut taken, mut kept) = (Vec::new(), Vec::new());
    for entry in entries.as_array()? {
        let manager = entry["manager"].as_str().unwrap_or_default();
        let is_installer = ["helm", CONTROLLER, "argocd-application-controller"].contains(&manager)
            || manager.starts_with("terraform-provider-helm");
        if is_installer && entry["subresource"].is_null() {
            taken.push(entry);
        } else {
            kept.push(entry.clone());
        }
    }
    let is_done = |entry: &&Value| entry["manager"] == CONTROLLER && entry["operation"] == "Apply";
    if taken.iter().all(is_done) {
        return None;
    }
    let mut applied = taken[0].clone();
    applied["manager"] = CONTROLLER.into();
    applied["operation"] = "Apply".into();
    for entry in &taken[1..] {
        unite(&mut applied["fieldsV1"], &entry["fieldsV1"]);
    }
    kept.push(applied);
    Some(kept)
}

/// The union of two field sets. An empty map is a member, and so is a map with the key ".".
fn unite(set: &mut Value, other: &Value) {
    let is_leaf = |node: &Value| node.as_object().is_some_and(|fields| fields.is_empty());
    if is_leaf(set) != is_leaf(other) {
        set["."] = json!({});
    }
    for (key, fields) in other.as_object().into_iter().flatten() {
        match set.get_mut(key) {
            Some(own) => unite(own, fields),
            None => set[key] = fields.clone(),
        }
    }
}
