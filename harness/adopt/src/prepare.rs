//! The changes to an install that must come before the handover. They restart nothing.

use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use argocd_stack_cluster::{Cluster, Kind, Target};
use argocd_stack_contract::{application::Application, identity::Identity};
use k8s_openapi::api::apps::v1::{Deployment, StatefulSet};
use k8s_openapi::api::autoscaling::v2::HorizontalPodAutoscaler;
use k8s_openapi::api::core::v1::{ConfigMap, Secret, Service, ServiceAccount};
use k8s_openapi::api::{networking::v1::Ingress, policy::v1::PodDisruptionBudget};

use crate::live::{Live, Origin};
use crate::ownership;
use crate::patch::Patch;
use crate::prelude::*;

const PATIENCE: Duration = Duration::from_secs(60);
const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";
const SYNC_OPTIONS: &str = "argocd.argoproj.io/sync-options";
const COMPARE_OPTIONS: &str = "argocd.argoproj.io/compare-options";

const PAUSE: &str = "turn off automated sync until the apply, and drop the finalizers and the history, which holds secrets, of";
const TRANSFER: &str =
    "give Argo CD the fields that Helm wrote, so that the handover can replace them, in";
const PROTECT: &str =
    "forbid pruning, as they carry the tracking label of Argo CD's Application, of";
const RELEASE: &str =
    "take the labels of Helm and of the Application, which would have them pruned, off";

/// A patch, and one of the four purposes above.
type Step = (&'static str, Patch);

/// One line for each kind of change.
pub async fn describe(cluster: &Cluster, live: &Live) -> Result<Vec<String>> {
    let steps = steps(cluster, live).await?.0;
    let lines = [PAUSE, TRANSFER, PROTECT, RELEASE].map(|purpose| {
        let own = steps.iter().filter(|step| step.0 == purpose);
        let objects = Vec::from_iter(own.map(|(_, patch)| patch.object.as_str()));
        (!objects.is_empty()).then(|| format!("{purpose} {}", objects.join(", ")))
    });
    Ok(lines.into_iter().flatten().collect())
}

/// Makes all the changes, or undoes those that it made.
pub async fn run(
    cluster: &Cluster,
    identity: &Identity,
    live: &Live,
    stop: &AtomicBool,
) -> Result<()> {
    let target = Target::verify(cluster, identity).await?;
    let (mut undoing, mut left) = (Vec::new(), Vec::new());
    let Err(error) = rounds(&target, live, stop, &mut undoing).await else {
        return Ok(());
    };
    for patch in undoing.iter().rev() {
        // A controller may write between the patch's read and its write, so it gets a second try.
        let undone = async || matches!(patch.apply(&target).await, Ok(Some(_)));
        if !undone().await && !undone().await {
            left.push(patch.object.as_str());
        }
    }
    Err(match left.join(", ").as_str() {
        "" => error,
        left => AdoptError::Install(format!(
            "{error}. The changes to {left} could not be undone: run adopt again to finish"
        )),
    })
}

/// Reads again after each round, as a patch holds only for the version that it was made from.
async fn rounds(
    target: &Target,
    live: &Live,
    stop: &AtomicBool,
    undoing: &mut Vec<Patch>,
) -> Result<()> {
    let started = Instant::now();
    while started.elapsed() < PATIENCE {
        let (mut steps, is_syncing) = steps(target.cluster(), live).await?;
        fail_if(stop)?;
        // While the old Application can sync, it would undo the other changes.
        if is_syncing || steps.iter().any(|step| step.0 == PAUSE) {
            steps.retain(|step| step.0 == PAUSE);
        } else if steps.is_empty() {
            return Ok(());
        }
        for (_, patch) in steps {
            fail_if(stop)?;
            match patch.apply(target).await? {
                Some(undo) => undoing.push(undo),
                None => break,
            }
        }
        tokio::time::sleep(Duration::from_millis(500)).await;
    }
    Err(AdoptError::Install(format!(
        "Argo CD's objects kept changing for a minute. End a running sync with `argocd app terminate-op {APPLICATION}`, stop whatever restores that Application, and run adopt again"
    )))
}

/// What is left to change, and whether the old Application is syncing.
async fn steps(cluster: &Cluster, live: &Live) -> Result<(Vec<Step>, bool)> {
    let (mut steps, mut is_syncing) = (Vec::new(), false);
    if live.origin == Origin::OldModule {
        // It is read first, so that the other steps are made from what its last sync has left.
        let old: Application = cluster.require(APPLICATION).await?;
        is_syncing = old.operation.is_some();
        let has_finalizers = old.metadata.finalizers.iter().flatten().count() > 0;
        if old.automated().is_some() || !old.status.history.is_empty() || has_finalizers {
            let pause = json!({
                "metadata": {"finalizers": null, "annotations": {LAST_APPLIED: null}},
                "spec": {"syncPolicy": {"automated": null}},
                "status": {"history": null},
            });
            steps.push((PAUSE, Patch::new(&old, pause)));
        }
    }
    if live.origin != Origin::ThisModule {
        steps.extend(steps_for::<Deployment>(cluster, live).await?);
        steps.extend(steps_for::<StatefulSet>(cluster, live).await?);
        steps.extend(steps_for::<HorizontalPodAutoscaler>(cluster, live).await?);
        steps.extend(steps_for::<Ingress>(cluster, live).await?);
        steps.extend(steps_for::<PodDisruptionBudget>(cluster, live).await?);
        steps.extend(steps_for::<ConfigMap>(cluster, live).await?);
        steps.extend(steps_for::<Service>(cluster, live).await?);
        steps.extend(steps_for::<ServiceAccount>(cluster, live).await?);
        steps.extend(steps_for::<Secret>(cluster, live).await?);
    }
    Ok((steps, is_syncing))
}

async fn steps_for<K: Kind + Send + Sync>(cluster: &Cluster, live: &Live) -> Result<Vec<Step>> {
    let mut objects = cluster.list_metadata::<K>().await?;
    // The handover takes the change to argocd-secret as the sign that all is done, so it comes last.
    objects.sort_by_key(|object| object.name() == SECRET);
    let steps = objects.iter().filter_map(|object| {
        let (purpose, metadata) = change(object, live)?;
        Some((purpose, Patch::new(object, json!({ "metadata": metadata }))))
    });
    Ok(steps.collect())
}

/// A purpose and a merge patch of the object's metadata, if it needs one.
fn change<K: Kind>(object: &K, live: &Live) -> Option<(&'static str, Value)> {
    let is_tracked = [live.label_key(), TRACKING_LABEL].map(|key| object.label(key));
    let is_tracked = is_tracked.contains(&APPLICATION)
        || object.annotation(TRACKING_ANNOTATION).split(':').next() == Some(APPLICATION);
    let from_chart = object.label(MANAGED_BY_LABEL) == "Helm";
    if K::KIND == "Secret" {
        let patch = json!({
            "labels": {live.label_key(): null, TRACKING_LABEL: null, MANAGED_BY_LABEL: null},
            "annotations": {TRACKING_ANNOTATION: null},
        });
        return (is_tracked || (from_chart && object.name() == SECRET)).then_some((RELEASE, patch));
    }
    // A chart's `extraObjects` lack its labels, so only their writer tells them from the user's own.
    let owners = object.meta().managed_fields.as_deref().unwrap_or_default();
    let was_synced =
        live.origin == Origin::OldModule && owners.iter().any(ownership::is_installers);
    let from_helm = object.annotation(RELEASE_ANNOTATION) == INSTALL;
    if from_helm || (is_tracked && (from_chart || was_synced)) {
        let owners = ownership::transferred(owners)?;
        return Some((TRANSFER, json!({ "managedFields": owners })));
    }
    let with = |key, option| format!("{},{option}", object.annotation(key));
    let annotations = json!({
        SYNC_OPTIONS: with(SYNC_OPTIONS, "Prune=false").trim_start_matches(','),
        COMPARE_OPTIONS: with(COMPARE_OPTIONS, "IgnoreExtraneous").trim_start_matches(','),
    });
    let is_protected = object.annotation(SYNC_OPTIONS).contains("Prune=false");
    (is_tracked && !is_protected).then_some((PROTECT, json!({ "annotations": annotations })))
}
