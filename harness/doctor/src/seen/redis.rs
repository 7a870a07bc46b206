//! Asks each Redis pod whether it wants a password and what its role is, and reads in Argo CD's
//! logs whether it can use its Redis. An external Redis is never contacted from here.

use std::time::Duration;

use futures::future::try_join_all;
use kube::api::LogParams;
use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncWrite, AsyncWriteExt, BufReader};

use super::workloads::{is_ready, named_port};
use super::{Gap, Seen, Sight};
use crate::api::Api;
use crate::json::{Json, parse_time};

const PATIENCE: Duration = Duration::from_secs(3);

/// What each component logs when a routine request to Redis fails. The controller makes one
/// every 10 to 20 seconds, and the server repeats a failed one every minute.
const FAILURE_MESSAGES: [(&str, &str); 2] = [
    ("application-controller", "Failed to save cluster info: "),
    (
        "server",
        "Failed to resync revoked tokens. retrying again in 1 minute: ",
    ),
];
const RECENT_SECONDS: i64 = 75;
/// A busy controller's log could not be read in time without this limit.
const MOST_LINES: i64 = 2000;

/// The last request to Redis that a pod of Argo CD logged as failed.
pub(crate) struct Failure {
    pub pod: String,
    pub time: i64,
    pub cause: String,
}

pub(crate) struct Redis {
    pub pod: String,
    pub uid: String,
    /// One of a StatefulSet, with Sentinel to choose the master.
    pub replicated: bool,
    /// `None` if it did not answer in Redis's plain protocol.
    pub reply: Option<Reply>,
}

pub(crate) struct Reply {
    pub wants_password: bool,
    /// `master` or `slave`, or `None` if it refused Argo CD's password.
    pub role: Option<String>,
}

/// The running pods of the namespace's own Redis.
pub(super) async fn probe(api: &Sight<Api>, seen: &Seen) -> Sight<Vec<Redis>> {
    let server = seen.server_container()?;
    let mut login = vec!["AUTH".to_owned()];
    login.extend(
        seen.variable(server, "REDIS_USERNAME")?
            .filter(|name| !name.is_empty()),
    );
    let password = match seen.variable(server, "REDIS_PASSWORD")? {
        None => seen.secret_value("argocd-redis", "auth")?,
        password => password,
    };
    login.push(password.unwrap_or_default());

    let mut probes = Vec::new();
    for workload in seen.own_workloads()? {
        for pod in seen.pods_of(workload)? {
            let Some(port) = port(pod) else { continue };
            let login = &login;
            probes.push(async move {
                let stream = match api.as_ref()?.connect(pod.name(), port).await {
                    Err(denial @ argocd_stack_cluster::Error::Forbidden { .. }) => {
                        return Err(denial.into());
                    }
                    stream => stream.ok().flatten(),
                };
                let reply = tokio::time::timeout(PATIENCE, async { ask(stream?, login).await });
                Ok(Redis {
                    pod: pod.name().into(),
                    uid: pod["metadata"]["uid"].text().into(),
                    replicated: workload["kind"] == "StatefulSet",
                    reply: reply.await.ok().flatten(),
                })
            });
        }
    }
    try_join_all(probes).await
}

/// The recent failure of each ready controller and server pod that has one.
pub(super) async fn failures(api: &Sight<Api>, seen: &Seen) -> Sight<Vec<Failure>> {
    let mut reads = Vec::new();
    for (component, message) in FAILURE_MESSAGES {
        let Some(workload) = seen.component(component)? else {
            continue;
        };
        let container = workload["spec"]["template"]["spec"]["containers"][0]["name"].text();
        let pods = seen.pods_of(workload)?.into_iter();
        reads.extend(pods.filter(|pod| is_ready(pod)).map(|pod| async move {
            let params = LogParams {
                container: Some(container.into()),
                since_seconds: Some(RECENT_SECONDS),
                tail_lines: Some(MOST_LINES),
                timestamps: true,
                ..Default::default()
            };
            let log = api.as_ref()?.log(pod.name(), &params).await?;
            let last = log
                .lines()
                .rev()
                .find_map(|line| failure(pod, line, message));
            Ok::<_, Gap>(last)
        }));
    }
    Ok(try_join_all(reads).await?.into_iter().flatten().collect())
}

fn failure(pod: &Value, line: &str, message: &str) -> Option<Failure> {
    let (time, entry) = line.split_once(' ')?;
    // In the text format and in JSON, the message is a quoted string with JSON's escapes.
    let quoted = &entry[entry.find(&format!("\"{message}"))?..];
    let mut strings = serde_json::Deserializer::from_str(quoted).into_iter::<String>();
    let text = strings.next()?.unwrap_or_else(|_| quoted.into());
    Some(Failure {
        pod: pod.name().into(),
        time: parse_time(time)?,
        cause: text.replacen(message, "", 1),
    })
}

/// The port of this pod's Redis, if it has one that runs.
fn port(pod: &Value) -> Option<u16> {
    let is_redis = |container: &&Value| container["name"] == "redis";
    let status = pod["status"]["containerStatuses"]
        .items()
        .iter()
        .find(is_redis)?;
    status["state"].get("running")?;
    let container = pod["spec"]["containers"].items().iter().find(is_redis)?;
    Some(named_port(container, "redis").unwrap_or(6379))
}

async fn ask(stream: impl AsyncRead + AsyncWrite + Unpin, login: &[String]) -> Option<Reply> {
    let mut stream = BufReader::new(stream);
    // The reply's line of this number.
    let mut call = async |words: &[String], line: usize| {
        let words: Vec<String> = (words.iter())
            .map(|w| format!("${}\r\n{w}\r\n", w.len()))
            .collect();
        let command = format!("*{}\r\n{}", words.len(), words.concat());
        stream.write_all(command.as_bytes()).await.ok()?;
        let mut text = String::new();
        for _ in 0..line {
            text.clear();
            (stream.read_line(&mut text).await.ok()).filter(|&length| length > 0)?;
        }
        Some(text.trim_end().to_owned())
    };
    let wants_password = call(&["PING".into()], 1).await?.starts_with("-NOAUTH");
    let role = if wants_password && call(login, 1).await? != "+OK" {
        None
    } else {
        Some(call(&["ROLE".into()], 3).await?)
    };
    Some(Reply {
        wants_password,
        role,
    })
}
