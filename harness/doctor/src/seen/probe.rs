//! Reading a pod's log, and connecting to its port.

use argocd_stack_cluster::{Cluster, Error, LogParams};
use argocd_stack_contract::object::Object;
use k8s_openapi::api::core::v1::{Container, Pod};
use k8s_openapi::jiff::Timestamp;
use tokio::io::{AsyncRead, AsyncWrite};

use super::gap::{Gap, Sight};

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
    ) -> Sight<Self> {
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
            return Err(Gap::unknown(format!("pod {pod} has no log: {text}")));
        }
        Ok(Self { pod, lines })
    }

    /// Gives a conclusion that rests on the absence of a line, unless earlier lines were left out.
    pub fn if_whole<T>(&self, conclusion: T) -> Sight<T> {
        let gap = Gap::unknown(format!("pod {} logs too much to read it all", self.pod));
        (self.lines.len() < MOST_LINES)
            .then_some(conclusion)
            .ok_or(gap)
    }
}

pub async fn connect(
    cluster: &Cluster,
    pod: &str,
    port: u16,
) -> Sight<impl AsyncRead + AsyncWrite + Unpin + use<>> {
    answer("forward a port to", pod, cluster.forward(pod, port).await)
}

/// The API server has just listed the pod, so only a missing permission is a fault of access.
fn answer<T>(action: &str, pod: &str, answer: Result<Option<T>, Error>) -> Sight<T> {
    let why = match answer {
        Ok(Some(value)) => return Ok(value),
        Ok(None) => "its node does not have it".into(),
        Err(Error::Unreachable { source, .. } | Error::Request { source, .. }) => source,
        Err(denial) => return Err(denial.into()),
    };
    Err(Gap::unknown(format!("cannot {action} pod {pod}: {why}")))
}
