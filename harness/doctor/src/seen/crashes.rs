//! What Argo CD's crashed containers logged last, which mostly says why they crashed.

use std::collections::BTreeMap;

use argocd_stack_cluster::{Cluster, LogParams};
use argocd_stack_contract::object::Object;
use futures::future::join_all;

use super::gap::Sight;
use super::objects::Objects;
use super::workload::{container_statuses, crash};

/// The last log line of each crashed container, by pod and container. A log that cannot be read
/// is left out, since the crash is reported without it too.
pub async fn last_words(
    cluster: &Sight<Cluster>,
    objects: &Objects,
) -> BTreeMap<(String, String), String> {
    let workloads = objects.own_workloads().into_iter().flatten();
    let pods = workloads.flat_map(|workload| objects.pods_of(workload).unwrap_or_default());
    let containers = pods.flat_map(|pod| container_statuses(pod).map(move |status| (pod, status)));
    let crashed = containers.filter(|(_, status)| crash(status).is_some());
    let reads = crashed.map(async |(pod, status)| {
        let params = LogParams {
            container: Some(status.name.clone()),
            previous: status.state.iter().all(|it| it.terminated.is_none()),
            tail_lines: Some(1),
            ..Default::default()
        };
        let line = cluster.as_ref().ok()?.log(pod.name(), &params).await;
        Some(((pod.name().into(), status.name.clone()), line.ok()??))
    });
    join_all(reads).await.into_iter().flatten().collect()
}
