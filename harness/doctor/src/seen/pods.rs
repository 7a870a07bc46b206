//! Reading a pod's log, and connecting to its port.

use std::collections::BTreeMap;

use argocd_stack_cluster::{Error, LogParams};
use futures::future::join_all;
use k8s_openapi::jiff::Timestamp;
use tokio::io::{AsyncRead, AsyncWrite};

use super::objects::Objects;
use super::workload::{container_statuses, crash};
use crate::prelude::*;

/// A busy pod's log could not be read in time without this limit.
const MOST_LINES: usize = 10_000;

/// The end of a container's log.
pub struct Log {
    pub pod: String,
    /// Each line with its time.
    pub lines: Vec<(i64, String)>,
}

impl Log {
    /// Reads the log of the last `seconds`, or else of the whole process.
    pub async fn read(
        cluster: &Cluster,
        pod: &Pod,
        container: &Container,
        seconds: Option<i64>,
    ) -> Known<Self> {
        let params = LogParams {
            container: Some(container.name.clone()),
            since_seconds: seconds,
            tail_lines: Some(MOST_LINES as i64),
            timestamps: true,
            ..Default::default()
        };
        let pod = pod.name().to_owned();
        let text = answer("read the log of", &pod, cluster.log(&pod, &params).await)?;
        let dated = |line: &str| {
            let (time, line) = line.split_once(' ')?;
            Some((time.parse::<Timestamp>().ok()?.as_second(), line.into()))
        };
        let lines = Vec::from_iter(text.lines().filter_map(dated));
        // A node that cannot read a log sends its error in the log's place.
        if lines.is_empty() && !text.is_empty() {
            return Err(Gap::Unknown(format!("pod {pod} has no log: {text}")));
        }
        Ok(Self { pod, lines })
    }

    /// Gives a conclusion that rests on the absence of a line, unless earlier lines were left out.
    pub fn if_whole<T>(&self, conclusion: T) -> Known<T> {
        let gap = Gap::Unknown(format!("pod {} logs too much to read it all", self.pod));
        let is_whole = self.lines.len() < MOST_LINES;
        is_whole.then_some(conclusion).ok_or(gap)
    }
}

/// The last log line of each crashed container, by pod and container. A log that cannot be read
/// is left out, since the crash is reported without it too.
pub async fn crash_logs(objects: &Objects) -> BTreeMap<(String, String), String> {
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
        let cluster = objects.cluster.as_ref().ok()?;
        let line = cluster.log(pod.name(), &params).await;
        Some(((pod.name().into(), status.name.clone()), line.ok()??))
    });
    join_all(reads).await.into_iter().flatten().collect()
}

pub async fn connect(
    cluster: &Cluster,
    pod: &str,
    port: u16,
) -> Known<impl AsyncRead + AsyncWrite + Unpin + use<>> {
    answer("forward a port to", pod, cluster.forward(pod, port).await)
}

/// The API server has just listed the pod, so only a missing permission is a fault of access.
fn answer<T>(action: &str, pod: &str, answer: Result<Option<T>, Error>) -> Known<T> {
    let why = match answer {
        Ok(Some(value)) => return Ok(value),
        Ok(None) => "its node does not have it".into(),
        Err(Error::Unreachable { source, .. } | Error::Request { source, .. }) => source,
        Err(denial) => return Err(denial.into()),
    };
    Err(Gap::Unknown(format!("cannot {action} pod {pod}: {why}")))
}
