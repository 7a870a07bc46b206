//! Argo CD's workloads and their pods, found by label, whichever chart or release made them.

use std::collections::BTreeMap;

use futures::future::join_all;
use kube::api::LogParams;
use serde_json::Value;

use super::{Seen, Sight};
use crate::api::Api;
use crate::json::Json;

impl Seen {
    pub fn own_workloads(&self) -> Sight<Vec<&Value>> {
        let is_own = |workload: &&Value| {
            workload.label("app.kubernetes.io/part-of") == "argocd"
                || workload.label("app.kubernetes.io/instance") == "argocd-handover"
                || workload.label("app").starts_with("redis-ha")
        };
        Ok(self.workloads.as_ref()?.iter().filter(is_own).collect())
    }

    /// The workload of a component such as `server`.
    pub fn component(&self, component: &str) -> Sight<Option<&Value>> {
        let mut workloads = self.own_workloads()?.into_iter();
        Ok(workloads.find(|workload| workload.label("app.kubernetes.io/component") == component))
    }

    /// Without those that have ended or are on their way out.
    pub fn pods_of(&self, workload: &Value) -> Sight<Vec<&Value>> {
        let is_live = |pod: &&Value| {
            !pod.is_terminating()
                && !matches!(pod["status"]["phase"].text(), "Succeeded" | "Failed")
        };
        let pods = self.pods.as_ref()?.iter().filter(is_live);
        Ok(pods.filter(|pod| selects(workload, pod)).collect())
    }
}

pub(crate) fn selects(workload: &Value, pod: &Value) -> bool {
    let selector = &workload["spec"]["selector"]["matchLabels"];
    selector.is_object() && (selector.entries()).all(|(key, value)| pod.label(key) == value.text())
}

pub(crate) fn is_ready(pod: &Value) -> bool {
    pod.condition("Ready")["status"] == "True"
}

pub(crate) fn title(object: &Value) -> String {
    format!("{} {}", object["kind"].text(), object.name())
}

/// How a Deployment or StatefulSet falls short of its spec, if it does.
pub(crate) fn shortfall(workload: &Value) -> Option<String> {
    let (spec, status) = (&workload["spec"], &workload["status"]);
    let wanted = spec["replicas"].as_i64().unwrap_or(1);
    let (ready, updated) = (
        status["readyReplicas"].number(),
        status["updatedReplicas"].number(),
    );
    let strategy = &spec["updateStrategy"];
    let is_held_back =
        strategy["type"] == "OnDelete" || strategy["rollingUpdate"]["partition"].number() > 0;
    // A Deployment counts the old pods as ready while a new one fails.
    let has_old_pods = updated < wanted.max(status["replicas"].number());
    if ready < wanted {
        Some(format!("has {ready} of {wanted} pods ready"))
    } else if status["observedGeneration"].number() < workload["metadata"]["generation"].number()
        || (has_old_pods && !is_held_back)
    {
        Some("has not finished its rollout".into())
    } else {
        None
    }
}

pub(crate) fn container_statuses(pod: &Value) -> impl Iterator<Item = &Value> {
    let status = &pod["status"];
    (status["initContainerStatuses"].items().iter()).chain(status["containerStatuses"].items())
}

/// The end of a container that failed, and has not become ready since.
pub(crate) fn crash(container: &Value) -> Option<&Value> {
    let ends = [
        &container["state"]["terminated"],
        &container["lastState"]["terminated"],
    ];
    let end = ends.into_iter().find(|end| end.is_object())?;
    (container["ready"] != true).then_some(end)
}

pub(super) async fn last_words(
    api: &Sight<Api>,
    seen: &Seen,
) -> BTreeMap<(String, String), String> {
    let workloads = seen.own_workloads().unwrap_or_default();
    let pods = (workloads.iter()).flat_map(|workload| seen.pods_of(workload).unwrap_or_default());
    let containers = pods.flat_map(|pod| container_statuses(pod).map(move |status| (pod, status)));
    let crashed = containers.filter(|(_, status)| crash(status).is_some());
    let reads = crashed.map(async |(pod, status)| {
        let container = status["name"].text().to_owned();
        let params = LogParams {
            container: Some(container.clone()),
            previous: status["state"]["terminated"].is_null(),
            tail_lines: Some(1),
            ..Default::default()
        };
        let line = api.as_ref().ok()?.log(pod.name(), &params).await.ok()?;
        Some(((pod.name().to_owned(), container), line))
    });
    join_all(reads).await.into_iter().flatten().collect()
}
