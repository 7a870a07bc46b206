//! The objects of a healthy install by our two modules, after the handover.

use serde_json::{Value, json};

use super::helm::Release;
use super::objects::{argocd_secret, config_map, merged, object, secret};

pub const REDIS_PASSWORD: &str = "the-password-of-this-redis";
pub const ISSUER: &str = "https://id.example.test";
pub const CLIENT_SECRET: &str = "the-secret-of-this-client";
const IMAGE: &str = "quay.io/argoproj/argocd:v99.0.0";
const STARTED: &str = "2026-01-01T00:00:00Z";
/// The commit that the Application has compared and synced.
pub const REVISION: &str = "0123abc";

/// A healthy install with single sign-on, and then `more`.
///
/// Each workload is named `argocd-COMPONENT`, and its one pod `argocd-COMPONENT-0`. The components
/// are `application-controller` (a StatefulSet), `repo-server`, `server`, `redis` and `chart-server`.
pub fn our_objects(more: impl IntoIterator<Item = Value>) -> Vec<Value> {
    let components = [
        "application-controller",
        "repo-server",
        "server",
        "redis",
        "chart-server",
    ];
    let workloads = components.map(|component| [our_workload(component), our_pod(component)]);
    let settings = json!({
        "url": "https://cd.example.test", "admin.enabled": "false", "oidc.config": oidc(json!({})),
    });
    let parameters = json!({ "redis.server": "argocd-redis:6379", "controller.log.level": "info" });
    let others = [
        tracked(config_map("argocd-cm", settings)),
        tracked(config_map("argocd-cmd-params-cm", parameters)),
        tracked(config_map("argocd-rbac-cm", json!({ "policy.csv": "" }))),
        config_map("argocd-handover", json!({ "outcome": "synced" })),
        config_map("argocd-handover-record", json!({ "objects": "{}" })),
        argocd_secret(&[]),
        secret("argocd-redis", &[("auth", REDIS_PASSWORD)]),
        client_secret(CLIENT_SECRET),
        object("Service", "argocd-chart-server", json!({})),
        object("AppProject", "argocd", json!({ "spec": {} })),
        our_application(json!({})),
    ];
    let all = workloads.into_iter().flatten().chain(others);
    all.chain(our_releases()).chain(more).collect()
}

/// The text of a working `oidc.config`, changed by a merge patch.
pub fn oidc(patch: Value) -> String {
    let oidc =
        json!({ "issuer": ISSUER, "clientID": "cd", "clientSecret": "$issuer-client:secret" });
    merged(oidc, patch).to_string()
}

/// The user's own Secret, to which `oidc` refers.
pub fn client_secret(value: &str) -> Value {
    let labels = json!({ "app.kubernetes.io/part-of": "argocd" });
    let secret = secret("issuer-client", &[("secret", value)]);
    merged(secret, json!({ "metadata": { "labels": labels } }))
}

/// The synced and healthy Application with these Helm values. A merge patch of its `spec` alone
/// makes the status an old one, since the status names the spec that was compared.
pub fn our_application(values: Value) -> Value {
    let spec = application_spec(values);
    let (source, destination) = (&spec["source"], &spec["destination"]);
    let synced = |kind, name| json!({ "kind": kind, "namespace": "argocd", "name": name, "status": "Synced" });
    let status = json!({
        "sync": {
            "status": "Synced", "revision": REVISION,
            "comparedTo": { "source": source, "destination": destination },
        },
        "health": { "status": "Healthy" },
        "reconciledAt": "2026-01-01T00:01:00Z",
        "resources": [synced("ConfigMap", "argocd-cm"), synced("Deployment", "argocd-server")],
        "history": [{ "id": 0, "revision": REVISION, "source": source, "deployedAt": STARTED }],
        "operationState": {
            "phase": "Succeeded", "startedAt": STARTED, "finishedAt": STARTED,
            "operation": { "sync": { "prune": true, "revision": REVISION } },
            "syncResult": { "revision": REVISION, "source": source },
        },
    });
    let fields = json!({ "spec": spec, "status": status });
    object("Application", "argocd", fields)
}

fn application_spec(values: Value) -> Value {
    json!({
        "project": "argocd",
        "source": {
            "repoURL": "git://argocd-chart-server.argocd.svc/argocd.git",
            "path": ".", "targetRevision": "HEAD",
            "helm": { "releaseName": "argocd", "values": values.to_string() },
        },
        "destination": { "name": "in-cluster", "namespace": "argocd" },
        "syncPolicy": {
            "automated": { "prune": true, "selfHeal": true, "allowEmpty": false },
            "syncOptions": ["ServerSideApply=true"],
        },
    })
}

/// The release `argocd-handover`, whose record holds the AppProject and the Application.
pub fn handover_release() -> Value {
    let manifest = [
        ("AppProject", json!({ "sourceRepos": ["*"] })),
        ("Application", application_spec(json!({}))),
    ]
    .map(|(kind, spec)| {
        let fields = json!({ "apiVersion": "argoproj.io/v1alpha1", "spec": spec });
        format!("---\n{}\n", object(kind, "argocd", fields))
    });
    let release = Release {
        name: "argocd-handover",
        chart: "handover",
        manifest: &manifest.concat(),
        ..Release::default()
    };
    release.secret()
}

fn our_releases() -> Vec<Value> {
    let releases = [
        ("argocd", "argocd"),
        ("argocd-projects", "projects"),
        ("argocd-teardown", "teardown"),
        ("argocd-handover-wait", "handover-wait"),
        ("argocd-handover-verdict", "handover-verdict"),
    ];
    let secrets = releases.map(|(name, chart)| {
        let release = Release {
            name,
            chart,
            ..Release::default()
        };
        release.secret()
    });
    secrets.into_iter().chain([handover_release()]).collect()
}

/// Adds the labels of an object that the Application manages.
fn tracked(object: Value) -> Value {
    let labels = json!({
        "app.kubernetes.io/part-of": "argocd",
        "app.kubernetes.io/instance": "argocd",
        "argocd.argoproj.io/instance": "argocd",
    });
    merged(object, json!({ "metadata": { "labels": labels } }))
}

fn pod_labels(component: &str) -> Value {
    json!({
        "app.kubernetes.io/name": format!("argocd-{component}"),
        "app.kubernetes.io/component": component,
    })
}

fn container(component: &str) -> Value {
    let from = |kind: &str, variable: &str, name: &str, key: &str| {
        let reference = json!({ "name": name, "key": key, "optional": kind == "configMapKeyRef" });
        json!({ "name": variable, "valueFrom": { kind: reference } })
    };
    let parameter =
        |variable, key: &str| from("configMapKeyRef", variable, "argocd-cmd-params-cm", key);
    let mut env = vec![from(
        "secretKeyRef",
        "REDIS_PASSWORD",
        "argocd-redis",
        "auth",
    )];
    let port = match component {
        "redis" => 6379,
        "chart-server" => 9418,
        _ => {
            let prefix = component.replace("application-", "").replace('-', "");
            env.push(parameter("REDIS_SERVER", "redis.server"));
            env.push(parameter("LOG_LEVEL", &format!("{prefix}.log.level")));
            8080
        }
    };
    json!({
        "name": component, "env": env,
        "image": if component == "redis" { "redis:8" } else { IMAGE },
        "ports": [{ "name": component, "containerPort": port }],
    })
}

pub fn our_workload(component: &str) -> Value {
    let (name, labels) = (format!("argocd-{component}"), pod_labels(component));
    let fields = json!({
        "metadata": { "labels": labels, "generation": 1 },
        "spec": {
            "replicas": 1,
            "selector": { "matchLabels": labels },
            "template": {
                "metadata": { "labels": labels },
                "spec": { "containers": [container(component)] },
            },
        },
        "status": { "observedGeneration": 1, "replicas": 1, "readyReplicas": 1, "updatedReplicas": 1 },
    });
    match component {
        "application-controller" => merged(
            tracked(object("StatefulSet", &name, fields)),
            json!({ "status": { "currentRevision": "current", "updateRevision": "current" } }),
        ),
        "chart-server" => merged(
            object("Deployment", &name, fields),
            json!({ "metadata": { "labels": { "app.kubernetes.io/instance": "argocd-handover" } } }),
        ),
        _ => tracked(object("Deployment", &name, fields)),
    }
}

pub fn our_pod(component: &str) -> Value {
    let revision = json!({ "controller-revision-hash": "current" });
    let fields = json!({
        "metadata": { "labels": merged(pod_labels(component), revision) },
        "spec": { "containers": [container(component)] },
        "status": {
            "phase": "Running",
            "conditions": [{ "type": "Ready", "status": "True", "lastTransitionTime": STARTED }],
            "containerStatuses": [{
                "name": component, "ready": true, "restartCount": 0,
                "state": { "running": { "startedAt": STARTED } },
            }],
        },
        "log": "",
    });
    object("Pod", &format!("argocd-{component}-0"), fields)
}
