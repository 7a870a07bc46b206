//! A Deployment or a StatefulSet, in the one shape that the checks need, and facts about pods.

use std::collections::BTreeMap;

use k8s_openapi::api::apps::v1::{Deployment, StatefulSet};
use k8s_openapi::api::core::v1::{ContainerStateTerminated, ContainerStatus, PodSpec};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;

use crate::prelude::*;

#[derive(Default)]
pub struct Workload {
    pub kind: &'static str,
    pub metadata: ObjectMeta,
    /// What its new pods are made from.
    pub template: PodSpec,
    pub wanted: i32,
    pub ready: i32,
    /// Why a Deployment cannot create its pods.
    pub replica_failure: Option<String>,
    /// The revision that a StatefulSet's new pods get.
    pub update_revision: Option<String>,
    /// A StatefulSet does not update the pods below this ordinal, by `OnDelete` or a partition.
    first_updated: i32,
    selector: BTreeMap<String, String>,
    existing: i32,
    updated: i32,
    observed_generation: Option<i64>,
}

/// Takes the fields that both kinds have. Their types differ, so a function cannot.
macro_rules! common_fields {
    ($kind:literal, $object:ident) => {{
        let spec = $object.spec.unwrap_or_default();
        let status = $object.status.unwrap_or_default();
        Workload {
            kind: $kind,
            metadata: $object.metadata,
            template: spec.template.spec.unwrap_or_default(),
            wanted: spec.replicas.unwrap_or(1),
            selector: spec.selector.match_labels.unwrap_or_default(),
            existing: Option::from(status.replicas).unwrap_or(0),
            ready: status.ready_replicas.unwrap_or(0),
            updated: status.updated_replicas.unwrap_or(0),
            observed_generation: status.observed_generation,
            ..Workload::default()
        }
    }};
}

impl From<Deployment> for Workload {
    fn from(deployment: Deployment) -> Self {
        let conditions = deployment.status.iter().flat_map(|it| &it.conditions);
        let failure = conditions.flatten().find(|it| it.type_ == "ReplicaFailure");
        Self {
            replica_failure: failure.and_then(|it| it.message.clone()),
            ..common_fields!("Deployment", deployment)
        }
    }
}

impl From<StatefulSet> for Workload {
    fn from(set: StatefulSet) -> Self {
        let strategy = (set.spec.as_ref()).and_then(|spec| spec.update_strategy.clone());
        let strategy = strategy.unwrap_or_default();
        Self {
            update_revision: (set.status.as_ref()).and_then(|it| it.update_revision.clone()),
            first_updated: match strategy.type_.as_deref() {
                Some("OnDelete") => i32::MAX,
                _ => (strategy.rolling_update.and_then(|it| it.partition)).unwrap_or(0),
            },
            ..common_fields!("StatefulSet", set)
        }
    }
}

impl Object for Workload {
    fn meta(&self) -> &ObjectMeta {
        &self.metadata
    }
}

impl Workload {
    pub fn title(&self) -> String {
        format!("{} {}", self.kind, self.name())
    }

    pub fn selects(&self, pod: &Pod) -> bool {
        let mut labels = self.selector.iter();
        !self.selector.is_empty() && labels.all(|(key, value)| pod.label(key) == value)
    }

    /// Whether a StatefulSet keeps this pod at an earlier revision on purpose.
    pub fn holds_back(&self, pod: &Pod) -> bool {
        let ordinal = pod.name().rsplit('-').next().and_then(|it| it.parse().ok());
        self.old_revision(pod).is_some() && ordinal.unwrap_or(0) < self.first_updated
    }

    /// The revision of a StatefulSet's pod, unless it is the one that new pods get.
    pub fn old_revision<'a>(&self, pod: &'a Pod) -> Option<&'a str> {
        let revision = pod.label("controller-revision-hash");
        (!revision.is_empty() && revision != self.update_revision.as_ref()?).then_some(revision)
    }

    /// How it falls short of its spec, if it does.
    pub fn shortfall(&self) -> Option<String> {
        let Self { ready, wanted, .. } = *self;
        // A Deployment counts the old pods as ready while a new one fails.
        let has_old_pods = self.updated < wanted.max(self.existing) && self.first_updated == 0;
        if ready < wanted {
            Some(format!("has {ready} of {wanted} pods ready"))
        } else if has_old_pods || self.observed_generation < self.metadata.generation {
            Some("has not finished its rollout".into())
        } else {
            None
        }
    }
}

pub fn is_ready(pod: &Pod) -> bool {
    let mut conditions = pod.status.iter().flat_map(|it| &it.conditions).flatten();
    conditions.any(|condition| condition.type_ == "Ready" && condition.status == "True")
}

pub fn named_port(container: &Container, name: &str) -> Option<u16> {
    let mut ports = container.ports.iter().flatten();
    let port = ports.find(|port| port.name.as_deref() == Some(name))?;
    port.container_port.try_into().ok()
}

pub fn container_statuses(pod: &Pod) -> impl Iterator<Item = &ContainerStatus> {
    let lists =
        (pod.status.iter()).flat_map(|it| [&it.init_container_statuses, &it.container_statuses]);
    lists.flatten().flatten()
}

/// How a container last ended, if it has not become ready since.
pub fn crash(container: &ContainerStatus) -> Option<&ContainerStateTerminated> {
    let mut states = container.state.iter().chain(&container.last_state);
    states.find_map(|state| state.terminated.as_ref().filter(|_| !container.ready))
}
