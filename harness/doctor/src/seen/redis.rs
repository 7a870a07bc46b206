//! Asks the pods of the namespace's own Redis, and reads the logs of its clients. An external
//! Redis is never contacted.

use std::time::Duration;

use argocd_stack_cluster::Cluster;
use argocd_stack_contract::object::Object;
use futures::future::join_all;
use k8s_openapi::api::core::v1::Pod;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncWrite, AsyncWriteExt, BufReader};

use super::gap::{Gap, Sight};
use super::objects::Objects;
use super::probe::{Log, connect};
use super::workload::{container_statuses, is_ready, named_port};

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

pub struct Reply {
    pub wants_password: bool,
    pub refuses_password: bool,
    pub is_master: Option<bool>,
}

/// Asks each running Redis whether it wants a password, and what its role is.
pub async fn probe(cluster: &Sight<Cluster>, objects: &Objects) -> Sight<Vec<Redis>> {
    let mut probes = Vec::new();
    let mut has_redis = false;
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
    let (cluster, mut reads) = (cluster.as_ref()?, Vec::new());
    let controller = objects.component("application-controller")?;
    let containers = [
        controller.and_then(|it| it.template.containers.first()),
        objects.server()?,
    ];
    for client in [controller, objects.component("server")?]
        .into_iter()
        .zip(containers)
    {
        if let (Some(workload), Some(container)) = client {
            let pods = objects.pods_of(workload)?.into_iter();
            let read = |pod| Log::read(cluster, pod, container, Some(RECENT_SECONDS));
            reads.extend(pods.filter(|pod| is_ready(pod)).map(read));
        }
    }
    if reads.is_empty() {
        return Err(Gap::unknown("no controller or server pod is ready"));
    }
    Ok(join_all(reads).await)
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
        let reply = tokio::time::timeout(PATIENCE, exchange(&mut stream, words, line)).await;
        let silent = Gap::unknown(format!("pod {pod} does not answer as Redis does"));
        reply.ok().flatten().ok_or(silent)
    };
    let ping = call(&["PING"], 1).await?;
    let wants_password = ping.starts_with("-NOAUTH");
    let refuses_password = wants_password && call(&login, 1).await? != "+OK";
    let role = match refuses_password {
        true => None,
        false => call(&["ROLE"], 3).await.ok(),
    };
    let role = role.filter(|role| role == "master" || role == "slave");
    if !wants_password && ping != "+PONG" && role.is_none() {
        return Err(Gap::unknown(format!("pod {pod} answers PING with {ping}")));
    }
    Ok(Reply {
        wants_password,
        refuses_password,
        is_master: role.map(|role| role == "master"),
    })
}

async fn exchange(
    stream: &mut BufReader<impl AsyncRead + AsyncWrite + Unpin>,
    words: &[&str],
    line: usize,
) -> Option<String> {
    let parts = words.iter().map(|it| format!("${}\r\n{it}\r\n", it.len()));
    let command = format!("*{}\r\n{}", words.len(), String::from_iter(parts));
    stream.write_all(command.as_bytes()).await.ok()?;
    let mut lines = stream.lines();
    for _ in 1..line {
        lines.next_line().await.ok()??;
    }
    lines.next_line().await.ok()?
}
