//! The user's own Applications and ApplicationSets in Argo CD's namespace, and which are broken.

use std::collections::{BTreeMap, BTreeSet};

use argocd_stack_cluster::Kind;
use argocd_stack_contract::application::{ApplicationSet, Resource};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use serde::Deserialize;
use tokio::task::JoinSet;

use super::objects::{self, Objects};
use super::secrets;
use super::workload::Workload;
use crate::prelude::*;

/// How many objects of each kind are described. The others are only counted and named.
pub const MOST_DESCRIBED: usize = 20;
/// How many failing objects are named for one Application.
const MOST_OBJECTS: usize = 5;
/// A rollout or a deletion that takes longer counts as stuck. A Deployment gives up after 600 s.
const STUCK_SECONDS: i64 = 900;

/// The objects of one kind that are broken, by name.
pub struct Survey {
    pub total: usize,
    pub broken: Vec<Broken>,
}

pub struct Broken {
    pub name: String,
    /// Each continues a sentence that starts with the object's name.
    pub reasons: Vec<String>,
    /// The secrets in its spec, which Argo CD's messages may quote.
    pub secrets: Vec<String>,
}

/// The Deployments and StatefulSets of some namespaces of this cluster.
type Workloads = BTreeMap<String, Vec<Workload>>;

/// What a sync did with one object.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct SyncedObject {
    #[serde(flatten)]
    object: Resource,
    hook_phase: String,
    message: String,
}

pub async fn applications(objects: &Objects, now: i64) -> Known<Survey> {
    let own = objects.application.as_ref()?.as_ref().map(Object::name);
    let mut all: Vec<Application> = list(objects).await?;
    all.retain(|it| Some(it.name()) != own);
    let total = all.len();
    all.retain(|it| !reasons(it, &Workloads::new(), now).is_empty());
    let workloads = workloads(objects, all.iter().take(MOST_DESCRIBED)).await;
    let broken = all.iter().enumerate().map(|(index, it)| Broken {
        name: it.name().into(),
        reasons: reasons(it, &workloads, now),
        secrets: secrets_if_described(index, || secrets::in_application(it, &[])),
    });
    let broken = broken.collect();
    Ok(Survey { total, broken })
}

pub async fn application_sets(objects: &Objects, now: i64) -> Known<Survey> {
    let all: Vec<ApplicationSet> = list(objects).await?;
    let mut broken = Vec::new();
    for set in &all {
        let errors = (set.status.conditions.iter())
            .filter(|it| it.r#type == "ErrorOccurred" && it.status == "True")
            .map(|it| format!("reports an error: {}", it.message));
        let reasons = Vec::from_iter(stuck_deletion(set, now).into_iter().chain(errors));
        if !reasons.is_empty() {
            let secrets = secrets_if_described(broken.len(), || secrets::in_set(set));
            let name = set.name().into();
            broken.push(Broken {
                name,
                reasons,
                secrets,
            });
        }
    }
    let total = all.len();
    Ok(Survey { total, broken })
}

/// Argo CD itself can be examined and repaired without this list, so a failure is no error.
async fn list<K: Kind>(objects: &Objects) -> Known<Vec<K>> {
    // A cluster that has not answered must not cost a second deadline.
    objects.config_maps.as_ref()?;
    let listed = objects::list(&objects.cluster).await;
    listed.map_err(|gap| Gap::Unknown(gap.to_string()))
}

fn secrets_if_described(index: usize, find: impl Fn() -> Vec<(String, String)>) -> Vec<String> {
    let found = (index < MOST_DESCRIBED).then(find).unwrap_or_default();
    found.into_iter().map(|(_, value)| value).collect()
}

/// An Application that is only out of sync, or still on its way, is not broken.
fn reasons(application: &Application, workloads: &Workloads, now: i64) -> Vec<String> {
    let status = &application.status;
    let mut reasons = Vec::from_iter(stuck_deletion(application, now));
    let retried = (status.operation_state.as_ref())
        .filter(|sync| application.is_syncing() && sync.retry_count > 0);
    let failed = application.failed_sync().or(retried);
    if let Some(sync) = failed {
        let results = json!(sync.sync_result.other.get("resources"));
        let results = Vec::<SyncedObject>::deserialize(results).unwrap_or_default();
        let failures = (results.iter())
            .filter(|it| it.object.status == "SyncFailed" || it.hook_phase == "Failed")
            .map(|it| format!("{}: {}", title(&it.object), it.message));
        let details = first_few(failures).unwrap_or(format!(": {}", sync.message));
        reasons.push(format!("fails to sync{details}"));
    }
    let errors = (status.conditions.iter()).filter(|it| {
        it.r#type.ends_with("Error") && (it.r#type != "SyncError" || failed.is_none())
    });
    reasons.extend(errors.map(|it| format!("reports {}: {}", it.r#type, it.message)));
    let is_stuck = is_long_ago(&status.health.last_transition_time, now);
    let state = match status.health.status.as_str() {
        "Degraded" => "is Degraded".into(),
        "Progressing" if is_stuck => format!(
            "has been Progressing for over {} minutes",
            STUCK_SECONDS / 60
        ),
        _ => return reasons,
    };
    let objects = status.resources.iter();
    let unhealthy = objects.filter_map(|it| ill_health(application, it, workloads));
    reasons.push(state + &first_few(unhealthy).unwrap_or_default());
    reasons
}

/// Argo CD 3 keeps each object's health in Redis, so a workload's own status stands in for that.
fn ill_health(application: &Application, object: &Resource, live: &Workloads) -> Option<String> {
    let state = match &object.health {
        Some(health) if ["Healthy", "Suspended"].contains(&health.status.as_str()) => return None,
        Some(health) => format!("is {} {}", health.status, health.message),
        None => {
            let mut all = live
                .get(&object.namespace)
                .filter(|_| is_local(application))?
                .iter();
            let workload = all.find(|it| it.kind == object.kind && it.name() == object.name)?;
            let cause = workload.replica_failure.as_deref().unwrap_or_default();
            format!("{} {cause}", workload.shortfall()?)
        }
    };
    Some(format!("{} {}", title(object), state.trim_end()))
}

/// Reads the namespaces of these Applications' workloads. One that cannot be read is left out.
async fn workloads<'a>(
    objects: &Objects,
    applications: impl Iterator<Item = &'a Application>,
) -> Workloads {
    let resources = applications
        .filter(|it| is_local(it))
        .flat_map(|it| &it.status.resources);
    let workloads =
        resources.filter(|it| ["Deployment", "StatefulSet"].contains(&it.kind.as_str()));
    let mut reads = JoinSet::new();
    for namespace in BTreeSet::from_iter(workloads.map(|it| it.namespace.clone())) {
        let cluster = (objects.cluster.clone()).map(|it| it.with_namespace(&namespace));
        reads.spawn(async move { Some((namespace, objects::workloads(&cluster).await.ok()?)) });
    }
    reads.join_all().await.into_iter().flatten().collect()
}

fn is_local(application: &Application) -> bool {
    let destination = &application.spec.destination;
    destination.name == "in-cluster" || destination.server == "https://kubernetes.default.svc"
}

fn stuck_deletion(object: &impl Object, now: i64) -> Option<String> {
    let finalizers = object.meta().finalizers.as_deref().unwrap_or_default();
    is_long_ago(&object.meta().deletion_timestamp, now)
        .then(|| format!("is still being deleted, with the finalizers {finalizers:?}"))
}

fn is_long_ago(time: &Option<Time>, now: i64) -> bool {
    (time.as_ref()).is_some_and(|time| now - time.0.as_second() > STUCK_SECONDS)
}

fn title(object: &Resource) -> String {
    let slash = if object.namespace.is_empty() { "" } else { "/" };
    format!("{} {}{slash}{}", object.kind, object.namespace, object.name)
}

fn first_few(details: impl Iterator<Item = String>) -> Option<String> {
    let details = Vec::from_iter(details.take(MOST_OBJECTS));
    (!details.is_empty()).then(|| format!(": {}", details.join(", ")))
}
