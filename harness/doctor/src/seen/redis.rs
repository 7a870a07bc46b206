//! Asks the pods of the namespace's own Redis, and reads the logs of its clients. An external
//! Redis is never contacted.

use std::time::Duration;

use futures::future::join_all;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::time::timeout;

use super::objects::Objects;
use super::pods::{Log, connect};
use super::workload::{container_statuses, named_port};
use crate::prelude::*;

const PATIENCE: Duration = Duration::from_secs(3);
/// The controller uses Redis every 10 to 20 seconds, and the server repeats a failed request
/// every minute.
const RECENT_SECONDS: i64 = 75;

pub struct Redis {
    pub pod: Pod,
    /// Whether it is one of a StatefulSet, in which Sentinel chooses the master.
    pub replicated: bool,
    pub reply: Known<Reply>,
}

/// How a Redis takes Argo CD's password, and its role if it told one: `master` or `slave`.
type Reply = (Password, Option<String>);

pub enum Password {
    Unwanted,
    Refused,
    Accepted,
}

/// Asks each running Redis whether it wants a password, and what its role is.
pub async fn probe(objects: &Objects) -> Known<Vec<Redis>> {
    let (mut probes, mut has_redis) = (Vec::new(), false);
    for workload in objects.own_workloads()? {
        let mut containers = workload.template.containers.iter();
        let Some(container) = containers.find(|it| it.name == "redis") else {
            continue;
        };
        has_redis = true;
        let port = named_port(container, "redis").unwrap_or(6379);
        let running = objects.pods_of(workload)?.into_iter().filter(runs_redis);
        probes.extend(running.map(move |pod| async move {
            Redis {
                pod: pod.clone(),
                replicated: workload.kind == "StatefulSet",
                reply: ask(objects, pod.name(), port).await,
            }
        }));
    }
    if has_redis && probes.is_empty() {
        return Err(Gap::Unknown("no pod of Redis is running".into()));
    }
    Ok(join_all(probes).await)
}

/// The recent log of each ready pod of the controller and the server.
pub async fn client_logs(objects: &Objects) -> Known<Vec<Known<Log>>> {
    let cluster = objects.cluster.as_ref()?;
    let mut pods = objects.ready_pods("application-controller")?;
    pods.extend(objects.ready_pods("server")?);
    if pods.is_empty() {
        return Err(Gap::Unknown("no controller or server pod is ready".into()));
    }
    let read = |(pod, container)| Log::read(cluster, pod, container, Some(RECENT_SECONDS));
    Ok(join_all(pods.into_iter().map(read)).await)
}

fn runs_redis(pod: &&Pod) -> bool {
    let statuses = container_statuses(pod).filter(|status| status.name == "redis");
    (statuses.flat_map(|status| &status.state)).any(|state| state.running.is_some())
}

async fn ask(objects: &Objects, pod: &str, port: u16) -> Known<Reply> {
    let user = objects.server_variable("REDIS_USERNAME")?;
    let password = objects.server_variable("REDIS_PASSWORD")?;
    let password = password.or(objects.secret_value("argocd-redis", "auth")?);
    let mut login = vec!["AUTH"];
    login.extend(user.filter(|name| !name.is_empty()));
    login.push(password.unwrap_or_default());

    let mut stream = BufReader::new(connect(objects.cluster.as_ref()?, pod, port).await?);
    // Sends a command, and gives the line of its reply that has this number.
    let mut call = async |words: &[&str], line| {
        let parts = words.iter().map(|it| format!("${}\r\n{it}\r\n", it.len()));
        let command = format!("*{}\r\n{}", words.len(), String::from_iter(parts));
        stream.write_all(command.as_bytes()).await.ok()?;
        let (mut lines, mut text) = ((&mut stream).lines(), None);
        for _ in 0..line {
            text = timeout(PATIENCE, lines.next_line()).await.ok()?.ok()?;
        }
        text
    };
    let silent = Gap::Unknown(format!("pod {pod} does not answer as Redis does"));
    let ping = call(&["PING"], 1).await.ok_or(&silent)?;
    let wants_password = ping.starts_with("-NOAUTH");
    if wants_password && call(&login, 1).await.ok_or(silent)? != "+OK" {
        return Ok((Password::Refused, None));
    }
    let role = (call(&["ROLE"], 3).await).filter(|role| role == "master" || role == "slave");
    match wants_password {
        true => Ok((Password::Accepted, role)),
        false if ping == "+PONG" || role.is_some() => Ok((Password::Unwanted, role)),
        false => Err(Gap::Unknown(format!("pod {pod} answers PING with {ping}"))),
    }
}
