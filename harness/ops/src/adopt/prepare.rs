//! The changes to an install that must come before the handover. They restart nothing.

use std::time::{Duration, Instant};

use kube::ResourceExt;
use kube::api::{ListParams, ObjectMeta, Patch, PatchParams};
use serde_json::{Value, json};

use super::error::{AdoptError, Result};
use super::live::{self, Live, NAME, Origin};
use crate::Cluster;

const PATIENCE: Duration = Duration::from_secs(60);
const CONTROLLER: &str = "argocd-controller";
const TRACKING_ID: &str = "argocd.argoproj.io/tracking-id";
const CHART_LABEL_KEY: &str = "argocd.argoproj.io/instance";
const MANAGED_BY: &str = "app.kubernetes.io/managed-by";
const SYNC_OPTIONS: &str = "argocd.argoproj.io/sync-options";
const APPLICATION: (&str, &str) = ("argoproj.io/v1alpha1", "Application");

/// Secrets come last: the handover takes a released argocd-secret as the sign that all is done.
const KINDS: [(&str, &str); 9] = [
    ("apps/v1", "Deployment"),
    ("apps/v1", "StatefulSet"),
    ("autoscaling/v2", "HorizontalPodAutoscaler"),
    ("networking.k8s.io/v1", "Ingress"),
    ("policy/v1", "PodDisruptionBudget"),
    ("v1", "ConfigMap"),
    ("v1", "Service"),
    ("v1", "ServiceAccount"),
    ("v1", "Secret"),
];

const PAUSE: &str = "turn off automated sync and drop the finalizers, until the apply, on";
const TRANSFER: &str =
    "give Argo CD the fields that Helm wrote, so that the handover can replace them, in";
const PROTECT: &str =
    "forbid pruning, as they carry the tracking label of Argo CD's Application, of";
const RELEASE: &str =
    "take the marks of Helm and of the Application, which would have them pruned, off";

struct Step {
    purpose: &'static str,
    kind: (&'static str, &'static str),
    name: String,
    patch: Value,
}

/// One line for each kind of change.
pub async fn describe(cluster: &Cluster, live: &Live) -> Result<Vec<String>> {
    let steps = steps(cluster, live).await?;
    let line = |purpose| {
        let objects: Vec<_> = (steps.iter().filter(|step| step.purpose == purpose))
            .map(|step| format!("{}/{}", step.kind.1.to_lowercase(), step.name))
            .collect();
        (!objects.is_empty()).then(|| format!("{purpose} {}", objects.join(", ")))
    };
    Ok([PAUSE, TRANSFER, PROTECT, RELEASE]
        .into_iter()
        .filter_map(line)
        .collect())
}

/// Reads again after each round, as a patch holds only for the object that it was made from.
pub async fn run(cluster: &Cluster, live: &Live) -> Result<()> {
    let started = Instant::now();
    while started.elapsed() < PATIENCE {
        // Asked first, so that the steps are made from what the last sync has left.
        let syncing = is_syncing(cluster, live).await?;
        let mut steps = steps(cluster, live).await?;
        if syncing || steps.iter().any(|step| step.purpose == PAUSE) {
            steps.retain(|step| step.purpose == PAUSE);
            tokio::time::sleep(Duration::from_millis(500)).await;
        } else if steps.is_empty() {
            return Ok(());
        }
        for Step {
            kind, name, patch, ..
        } in &steps
        {
            let (api, patch) = (live::api(cluster, kind.0, kind.1), Patch::Merge(patch));
            let parameters = PatchParams {
                field_manager: Some("argocd-stack".into()),
                ..PatchParams::default()
            };
            let request = api.patch_metadata(name, &parameters, &patch);
            if cluster.request("patch", kind.1, request).await?.is_none() {
                break;
            }
        }
    }
    Err(AdoptError::Install(format!(
        "Argo CD's objects kept changing for a minute. End a running sync with `argocd app terminate-op {NAME}`, stop whatever restores that Application, and run adopt again"
    )))
}

async fn is_syncing(cluster: &Cluster, live: &Live) -> Result<bool> {
    if live.origin != Origin::OldModule {
        return Ok(false);
    }
    let api = live::api(cluster, APPLICATION.0, APPLICATION.1);
    let application = live::get(cluster, "the Application argocd", api.get(NAME)).await?;
    Ok(!application.data["operation"].is_null())
}

async fn steps(cluster: &Cluster, live: &Live) -> Result<Vec<Step>> {
    let mut steps = Vec::new();
    if live.origin == Origin::ThisModule {
        return Ok(steps);
    }
    if live.origin == Origin::OldModule {
        let api = live::api(cluster, APPLICATION.0, APPLICATION.1);
        let application = live::get(cluster, "the Application argocd", api.get(NAME)).await?;
        let automated = &application.data["spec"]["syncPolicy"]["automated"];
        if !automated.is_null() || !application.finalizers().is_empty() {
            steps.push(Step {
                purpose: PAUSE,
                kind: APPLICATION,
                name: NAME.into(),
                patch: json!({"metadata": {"finalizers": null}, "spec": {"syncPolicy": {"automated": null}}}),
            });
        }
    }
    for kind in KINDS {
        let api = live::api(cluster, kind.0, kind.1);
        let objects = live::get(cluster, kind.1, api.list_metadata(&ListParams::default())).await?;
        for object in objects {
            let change = change(kind.1, &object.metadata, live.label_key(), live.origin);
            if let Some((purpose, mut metadata)) = change {
                metadata["resourceVersion"] = object.resource_version().into();
                let (name, patch) = (object.name_any(), json!({ "metadata": metadata }));
                steps.push(Step {
                    purpose,
                    kind,
                    name,
                    patch,
                });
            }
        }
    }
    steps.sort_by_key(|step| step.name == "argocd-secret");
    Ok(steps)
}

/// A merge patch of the object's metadata, if it needs one.
pub fn change(
    kind: &str,
    object: &ObjectMeta,
    label_key: &str,
    origin: Origin,
) -> Option<(&'static str, Value)> {
    let label = |key| object.labels.as_ref()?.get(key).map(String::as_str);
    let annotation = |key| object.annotations.as_ref()?.get(key).map(String::as_str);
    let tracked = [label_key, CHART_LABEL_KEY]
        .iter()
        .any(|key| label(*key) == Some(NAME))
        || annotation(TRACKING_ID).is_some_and(|id| id.starts_with("argocd:"));
    let from_helm = annotation("meta.helm.sh/release-name") == Some(NAME);

    if kind == "Secret" {
        let blocks_handover =
            object.name.as_deref() == Some("argocd-secret") && label(MANAGED_BY) == Some("Helm");
        let patch = json!({
            "labels": {label_key: null, CHART_LABEL_KEY: null, MANAGED_BY: null},
            "annotations": {TRACKING_ID: null},
        });
        return (tracked || blocks_handover).then_some((RELEASE, patch));
    }
    if from_helm || (tracked && origin == Origin::OldModule) {
        let entries = transferred(&json!(object.managed_fields))?;
        return Some((TRANSFER, json!({ "managedFields": entries })));
    }
    let options = annotation(SYNC_OPTIONS).unwrap_or_default();
    let from_chart = label(MANAGED_BY) == Some("Helm");
    (tracked && !from_chart && !options.contains("Prune=false")).then(|| {
        let options = format!("{options},Prune=false");
        let annotations = json!({
            SYNC_OPTIONS: options.trim_start_matches(','),
            "argocd.argoproj.io/compare-options": "IgnoreExtraneous",
        });
        (PROTECT, json!({ "annotations": annotations }))
    })
}

/// The managed fields, with those of Helm and of client-side syncs made Argo CD's applied ones.
///
/// Argo CD does this itself only from 3.1 on, and for one manager. Without it, old volumes and
/// sidecars would stay in the pods, and refer to ConfigMaps that the handover prunes.
fn transferred(entries: &Value) -> Option<Vec<Value>> {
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
