//! Objects to fill the stand-in with. It adds the API version, the namespace and the uid itself.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

/// The signing key in `argocd_secret`.
pub const KEY: &str = "the-signing-key-of-this-install";

/// The object after a JSON merge patch, which is how a test varies a fixture.
pub fn merged(mut object: Value, patch: Value) -> Value {
    json_patch::merge(&mut object, &patch);
    object
}

/// An object of any kind, with these fields.
pub fn object(kind: &str, name: &str, fields: Value) -> Value {
    merged(
        json!({ "kind": kind, "metadata": { "name": name } }),
        fields,
    )
}

pub fn namespace(name: &str) -> Value {
    object(
        "Namespace",
        name,
        json!({ "status": { "phase": "Active" } }),
    )
}

pub fn config_map(name: &str, data: Value) -> Value {
    object("ConfigMap", name, json!({ "data": data }))
}

/// The values are given as plain text.
pub fn secret(name: &str, data: &[(&str, &str)]) -> Value {
    let data: Value = data
        .iter()
        .map(|(key, text)| (*key, BASE64_STANDARD.encode(text)))
        .collect();
    object("Secret", name, json!({ "type": "Opaque", "data": data }))
}

/// `argocd-secret` with a signing key, a password hash and these further keys.
pub fn argocd_secret(more: &[(&str, String)]) -> Value {
    let mut data = vec![("server.secretkey", KEY), ("admin.password", "a-hash")];
    data.extend(more.iter().map(|(key, text)| (*key, text.as_str())));
    secret("argocd-secret", &data)
}

/// A ready Deployment of the official chart's release `cd`, named `cd-argocd-COMPONENT`.
pub fn workload(component: &str, image: &str) -> Value {
    let selected = json!({ "app.kubernetes.io/component": component });
    let container = json!({
        "name": component, "image": image, "env": [{ "name": "REDIS_PASSWORD", "value": "x" }],
    });
    json!({
        "kind": "Deployment",
        "metadata": { "name": format!("cd-argocd-{component}"), "labels": {
            "app.kubernetes.io/part-of": "argocd",
            "app.kubernetes.io/component": component,
            "app.kubernetes.io/instance": "cd",
        } },
        "spec": {
            "replicas": 1,
            "selector": { "matchLabels": selected },
            "template": { "metadata": { "labels": selected }, "spec": { "containers": [container] } },
        },
        "status": { "readyReplicas": 1, "updatedReplicas": 1 },
    })
}

/// A ready pod of `workload(component, ..)`, named as the component.
/// The stand-in serves the field `log` as the pod's log, and leaves it out of the pod.
pub fn pod(component: &str, ready_since: &str, log: &str) -> Value {
    let ready = json!({ "type": "Ready", "status": "True", "lastTransitionTime": ready_since });
    json!({
        "kind": "Pod",
        "metadata": { "name": component, "labels": { "app.kubernetes.io/component": component } },
        "spec": { "containers": [{ "name": component }] },
        "status": { "phase": "Running", "conditions": [ready] },
        "log": log,
    })
}

/// A synced and healthy Application, changed by a merge patch. Its status is about its own spec,
/// unless the patch sets `comparedTo`.
pub fn application(name: &str, patch: Value) -> Value {
    let healthy = json!({
        "spec": { "project": "default" },
        "status": { "sync": { "status": "Synced" }, "health": { "status": "Healthy" } },
    });
    let mut application = object("Application", name, healthy);
    application["status"]["resources"] =
        json!([{ "kind": "Service", "name": "a", "status": "Synced" }]);
    application["status"]["sync"]["comparedTo"] = patch.get("spec").cloned().unwrap_or(json!({}));
    merged(application, patch)
}

/// The objects of a healthy install by the official chart with an external Redis, and then `more`.
pub fn official_objects(more: impl IntoIterator<Item = Value>) -> Vec<Value> {
    let workloads = ["server", "repo-server", "application-controller"]
        .map(|component| workload(component, "quay.io/argoproj/argocd:v99.0.0"));
    let settings = [config_map("argocd-cm", json!({})), argocd_secret(&[])];
    let controller = pod("application-controller", "2026-01-01T00:00:00Z", "");
    let all = workloads.into_iter().chain(settings).chain([controller]);
    all.chain(more).collect()
}
