//! Asks the pods of the namespace's own Redis, and reads the logs of its clients. An external
//! Redis is never contacted.

use std::time::Duration;

use argocd_stack_cluster::Cluster;
use argocd_stack_contract::object::Object;
use futures::future::join_all;
use k8s_openapi::api::core::v1::Pod;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::time::timeout;

use super::gap::{Gap, Sight};
use super::objects::Objects;
use super::probe::{Log, connect};
use super::workload::{container_statuses, named_port};

const PATIENCE: Duration = Duration::from_secs(3);
/// The controller uses Redis every 10 to 20 seconds, and the server repeats a failed request
/// every minute.
const RECENT_SECONDS: i64 = 75;

pub struct Redis {
    pub pod: Pod,
    /// Whether it is one of a StatefulSet, in which Sentinel chooses the master.
    pub replicated: bool,
    pub reply: Sight<Reply>,
}

/// How a Redis takes Argo CD's password, and its role if it told one: `master` or `slave`.
type Reply = (Password, Option<String>);

pub enum Password {
    Unwanted,
    Refused,
    Accepted,
}

/// Asks each running Redis whether it wants a password, and what its role is.
pub async fn probe(cluster: &Sight<Cluster>, objects: &Objects) -> Sight<Vec<Redis>> {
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
                reply: ask(cluster, objects, pod.name(), port).await,
            }
        }));
    }
    if has_redis && probes.is_empty() {
        return Err(Gap::unknown("no pod of Redis is running"));
    }
    Ok(join_all(probes).await)
}

/// The recent log of each ready pod of the controller and the server.
pub async fn client_logs(cluster: &Sight<Cluster>, objects: &Objects) -> Sight<Vec<Sight<Log>>> {
    let cluster = cluster.as_ref()?;
    let mut pods = objects.ready_pods("application-controller")?;
    pods.extend(objects.ready_pods("server")?);
    if pods.is_empty() {
        return Err(Gap::unknown("no controller or server pod is ready"));
    }
    let read = |(pod, container)| Log::read(cluster, pod, container, Some(RECENT_SECONDS));
    Ok(join_all(pods.into_iter().map(read)).await)
}

fn runs_redis(pod: &&Pod) -> bool {
    let statuses = container_statuses(pod).filter(|status| status.name == "redis");
    (statuses.flat_map(|status| &status.state)).any(|state| state.running.is_some())
}

async fn ask(cluster: &Sight<Cluster>, objects: &Objects, pod: &str, port: u16) -> Sight<Reply> {
    let user = objects.server_variable("REDIS_USERNAME")?;
    let password = objects.server_variable("REDIS_PASSWORD")?;
    let password = password.or(objects.secret_value("argocd-redis", "auth")?);
    let mut login = vec!["AUTH"];
    login.extend(user.filter(|name| !name.is_empty()));
    login.push(password.unwrap_or_default());

    let mut stream = BufReader::new(connect(cluster.as_ref()?, pod, port).await?);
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
    let silent = Gap::unknown(format!("pod {pod} does not answer as Redis does"));
    let ping = call(&["PING"], 1).await.ok_or(&silent)?;
    let wants_password = ping.starts_with("-NOAUTH");
    if wants_password && call(&login, 1).await.ok_or(silent)? != "+OK" {
        return Ok((Password::Refused, None));
    }
    let role = (call(&["ROLE"], 3).await).filter(|role| role == "master" || role == "slave");
    match wants_password {
        true => Ok((Password::Accepted, role)),
        false if ping == "+PONG" || role.is_some() => Ok((Password::Unwanted, role)),
        false => Err(Gap::unknown(format!("pod {pod} answers PING with {ping}"))),
    }
}
