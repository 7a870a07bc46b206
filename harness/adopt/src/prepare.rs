//! The changes to an install that must come before the handover. They restart nothing.

use std::time::{Duration, Instant};

use kube::ResourceExt;
use kube::api::{ListParams, ObjectMeta, Patch, PatchParams};
use serde_json::{Value, json};

use super::api::{get, of_kind};
use super::error::{AdoptError, Result};
use super::live::{Live, NAME, Origin};
use super::ownership;
use argocd_stack_cluster::Cluster;

const PATIENCE: Duration = Duration::from_secs(60);
const TRACKING_ID: &str = "argocd.argoproj.io/tracking-id";
const CHART_LABEL_KEY: &str = "argocd.argoproj.io/instance";
const MANAGED_BY: &str = "app.kubernetes.io/managed-by";
const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";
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

const PAUSE: &str = "turn off automated sync until the apply, and drop the finalizers and the history, which holds secrets, of";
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
            let (api, patch) = (of_kind(cluster, kind.0, kind.1), Patch::Merge(patch));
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
    let api = of_kind(cluster, APPLICATION.0, APPLICATION.1);
    let application = get(cluster, "the Application argocd", api.get(NAME)).await?;
    Ok(!application.data["operation"].is_null())
}

async fn steps(cluster: &Cluster, live: &Live) -> Result<Vec<Step>> {
    let mut steps = Vec::new();
    if live.origin == Origin::ThisModule {
        return Ok(steps);
    }
    if live.origin == Origin::OldModule {
        let api = of_kind(cluster, APPLICATION.0, APPLICATION.1);
        let application = get(cluster, "the Application argocd", api.get(NAME)).await?;
        let automated = &application.data["spec"]["syncPolicy"]["automated"];
        let history = &application.data["status"]["history"];
        if !automated.is_null() || !history.is_null() || !application.finalizers().is_empty() {
            steps.push(Step {
                purpose: PAUSE,
                kind: APPLICATION,
                name: NAME.into(),
                patch: json!({
                    "metadata": {"finalizers": null, "annotations": {LAST_APPLIED: null}},
                    "spec": {"syncPolicy": {"automated": null}},
                    "status": {"history": null},
                }),
            });
        }
    }
    for kind in KINDS {
        let api = of_kind(cluster, kind.0, kind.1);
        let objects = get(cluster, kind.1, api.list_metadata(&ListParams::default())).await?;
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
fn change(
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
    let from_chart = label(MANAGED_BY) == Some("Helm");

    if kind == "Secret" {
        let blocks_handover = object.name.as_deref() == Some("argocd-secret") && from_chart;
        let patch = json!({
            "labels": {label_key: null, CHART_LABEL_KEY: null, MANAGED_BY: null},
            "annotations": {TRACKING_ID: null},
        });
        return (tracked || blocks_handover).then_some((RELEASE, patch));
    }
    if from_helm || (tracked && (from_chart || origin == Origin::OldModule)) {
        let entries = ownership::transferred(&json!(object.managed_fields))?;
        return Some((TRANSFER, json!({ "managedFields": entries })));
    }
    let options = annotation(SYNC_OPTIONS).unwrap_or_default();
    (tracked && !options.contains("Prune=false")).then(|| {
        let options = format!("{options},Prune=false");
        let annotations = json!({
            SYNC_OPTIONS: options.trim_start_matches(','),
            "argocd.argoproj.io/compare-options": "IgnoreExtraneous",
        });
        (PROTECT, json!({ "annotations": annotations }))
    })
}
