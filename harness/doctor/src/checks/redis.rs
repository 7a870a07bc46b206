//! Redis holds sessions' tokens and rendered manifests, Secrets among them.

use super::prelude::*;
use crate::seen::redis::{Password, Redis};

pub(super) const CHECKS: &[Check] = &[
    Check::error("redis-password", password)
        .expects("Redis demands a password, the one that Argo CD has")
        .remedy("Start Redis with the password in Secret argocd-redis, or name an external one's in externalRedis.existingSecret."),
    Check::error("redis-master", master)
        .expects("Redis has exactly one master")
        .remedy("A failover ends within two minutes. If this lasts, delete all of Redis's pods: it is only a cache."),
    Check::error("redis-unusable", unusable)
        .expects("Argo CD can use its Redis")
        .remedy("Correct externalRedis in helm_values and apply, or let Argo CD's pods reach Redis. After a cure, this finding lasts for another 75 seconds."),
];

/// How long clients may go on failing after a pod of Redis has become ready.
const RECONNECT_SECONDS: i64 = 10;
/// What the controller and the server log when a routine request to Redis fails.
const FAILURE_MESSAGES: [&str; 2] = [
    "Failed to save cluster info: ",
    "Failed to resync revoked tokens. retrying again in 1 minute: ",
];

fn unusable(seen @ Seen { objects, .. }: &Seen) -> Faults {
    // Failures from before the namespace's own Redis last started are over.
    let mut up_since = 0;
    let workloads = objects.own_workloads()?.into_iter();
    for workload in workloads.filter(|workload| workload.name().contains("redis")) {
        let pods = objects.pods_of(workload)?.into_iter();
        let conditions = (pods.flat_map(|pod| &pod.status)).flat_map(|it| &it.conditions);
        let changes = (conditions.flatten().filter(|it| it.type_ == "Ready"))
            .filter_map(|it| Some(it.last_transition_time.as_ref()?.0.as_second()));
        up_since = changes.fold(up_since, i64::max);
    }
    let logs = seen.redis_client_logs.as_ref()?;
    let lines = (logs.iter().flatten()).flat_map(|log| log.lines.iter().map(|it| (it, &log.pod)));
    let failures = lines.filter_map(|((time, line), pod)| Some((*time, pod, cause(line)?)));
    match failures.max() {
        Some((time, pod, cause)) if time > up_since + RECONNECT_SECONDS => {
            let address = objects.server_option("--redis", "REDIS_SERVER");
            let redis = format!("Redis {}", address.unwrap_or_default());
            let evidence = format!("pod {pod} cannot use {}: {cause}", redis.trim_end());
            Ok(vec![Fault::new(evidence).temporary(true)])
        }
        _ => combine(logs.iter().map(|log| log.as_ref()?.if_whole(Vec::new()))),
    }
}

/// Why a request to Redis failed, if this log line says that one did.
fn cause(line: &str) -> Option<String> {
    let message = FAILURE_MESSAGES.iter().find(|it| line.contains(*it))?;
    // In the text format and in JSON, the message is a quoted string with JSON's escapes.
    let quoted = &line[line.find(&format!("\"{message}"))?..];
    let mut strings = serde_json::Deserializer::from_str(quoted).into_iter::<String>();
    let text = strings.next()?.unwrap_or_else(|_| quoted.into());
    Some(text.replacen(message, "", 1))
}

fn password(seen @ Seen { objects, .. }: &Seen) -> Faults {
    let of_pods = seen.redis.as_ref().map_err(Gap::clone);
    let of_pods = of_pods.and_then(|pods| combine(pods.iter().map(password_of_pod)));
    if of_pods.as_ref().is_ok_and(|it| !it.is_empty()) || objects.component("server")?.is_none() {
        return of_pods;
    }
    // An external Redis cannot be asked, but the server's settings for it can be read.
    let lacks = |name| (objects.server_variable(name)).map(|it| it.is_none_or(str::is_empty));
    let has_none = lacks("REDIS_PASSWORD")? && lacks("REDIS_CREDS_DIR_PATH")?;
    let evidence = has_none.then(|| "the server is given no REDIS_PASSWORD".into());
    combine([of_pods, faults(evidence)])
}

fn password_of_pod(redis: &Redis) -> Faults {
    let fault = |what| Fault::new(format!("pod {} {what}", redis.pod.name()));
    Ok(match redis.reply.as_ref()?.0 {
        Password::Accepted => Vec::new(),
        Password::Unwanted => vec![fault("answers without a password")],
        Password::Refused => vec![fault("refuses the password in Argo CD's Secret").remedy(
            "Each pod reads the password at its start. Restart Redis, then the controller, the repository server and the server.",
        )],
    })
}

fn master(seen: &Seen) -> Faults {
    let mut pods = Vec::from_iter(seen.redis.as_ref()?);
    // A single Redis and a replicated one run side by side while one replaces the other.
    if !pods.iter().any(|redis| redis.replicated) {
        return combine(pods.into_iter().map(single_replica));
    }
    pods.retain(|redis| redis.replicated);
    let [masters, replicas] = [true, false].map(|wanted| {
        let chosen = pods.iter().filter(|it| is_master(it).ok() == Some(wanted));
        Vec::from_iter(chosen.map(|redis| redis.pod.name()))
    });
    let evidence = if masters.len() > 1 {
        format!("pods {} each act as the master", masters.join(", "))
    } else if replicas.len() == pods.len() {
        let names = replicas.join(", ");
        format!("pods {names} are all read-only replicas, and there is no master")
    } else {
        // A pod whose role is unknown may be the only master, or a second one.
        return combine(pods.iter().map(|it| is_master(it).map(|_| Vec::new())));
    };
    Ok(vec![Fault::new(evidence).temporary(true)])
}

fn single_replica(redis: &Redis) -> Faults {
    let name = redis.pod.name();
    let evidence = format!("pod {name} is a read-only replica, and there is no master");
    let description = format!("Delete pod {name}, which empties Redis's cache");
    let fault = Fault::new(evidence).remedy(RECOVER);
    let fault = fault.repair(description, Action::ReplacePod(pod_id(&redis.pod)));
    Ok(Vec::from_iter((!is_master(redis)?).then_some(fault)))
}

fn is_master(Redis { pod, reply, .. }: &Redis) -> Known<bool> {
    let untold = Gap::Unknown(format!("pod {} did not tell its role", pod.name()));
    Ok(reply.as_ref()?.1.as_ref().ok_or(untold)? == "master")
}
