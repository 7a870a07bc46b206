//! Redis holds sessions' tokens and rendered manifests, Secrets among them.

use argocd_stack_contract::object::Object;

use crate::action::Action;
use crate::check::{Check, Fault, Faults, Needs, RECOVER, combine, faults};
use crate::report::Severity;
use crate::seen::redis::Redis;
use crate::seen::{Gap, Seen};

pub(super) const CHECKS: &[Check] = &[
    Check {
        id: "redis-password",
        expects: "Redis demands a password, the one that Argo CD has",
        severity: Severity::Error,
        needs: Needs::Install,
        probe: password,
        remedy: "Start Redis with the password in Secret argocd-redis, or name an external one's in externalRedis.existingSecret.",
    },
    Check {
        id: "redis-master",
        expects: "Redis has exactly one master",
        severity: Severity::Error,
        needs: Needs::Install,
        probe: master,
        remedy: "A failover ends within two minutes. If this lasts, delete all of Redis's pods: it is only a cache.",
    },
    Check {
        id: "redis-unusable",
        expects: "Argo CD can use its Redis",
        severity: Severity::Error,
        needs: Needs::Install,
        probe: unusable,
        remedy: "Correct externalRedis in helm_values and apply, or let Argo CD's pods reach Redis. After a cure, this finding lasts for another 75 seconds.",
    },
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
        let statuses = objects
            .pods_of(workload)?
            .into_iter()
            .flat_map(|pod| &pod.status);
        let conditions = statuses.flat_map(|status| &status.conditions).flatten();
        let changes = (conditions.filter(|it| it.type_ == "Ready"))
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
        _ => (logs
            .iter()
            .try_for_each(|log| log.as_ref()?.require_whole()))
        .map(|()| Vec::new()),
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
    if of_pods.as_ref().is_ok_and(|faults| !faults.is_empty()) || objects.server()?.is_none() {
        return of_pods;
    }
    // An external Redis cannot be asked, but the server's settings for it can be read.
    let lacks = |name| (objects.server_variable(name)).map(|it| it.is_none_or(str::is_empty));
    let has_none = lacks("REDIS_PASSWORD")? && lacks("REDIS_CREDS_DIR_PATH")?;
    let evidence = has_none.then(|| "the server is given no REDIS_PASSWORD".into());
    combine([of_pods, faults(evidence)])
}

fn password_of_pod(redis: &Redis) -> Faults {
    let (pod, reply) = (redis.pod.name(), redis.reply.as_ref()?);
    if reply.refuses_password {
        let fault = Fault::new(format!(
            "pod {pod} refuses the password in Argo CD's Secret"
        ));
        return Ok(vec![fault.remedy("Each pod reads the password at its start. Restart Redis, then the controller, the repository server and the server.")]);
    }
    faults((!reply.wants_password).then(|| format!("pod {pod} answers without a password")))
}

fn master(seen: &Seen) -> Faults {
    let pods = seen.redis.as_ref()?;
    // A single Redis and a replicated one run side by side while one replaces the other.
    let replicated = pods.iter().any(|redis| redis.replicated);
    let (mut masters, mut replicas, mut parts) = (Vec::new(), Vec::new(), Vec::new());
    for Redis { pod, reply, .. } in pods.iter().filter(|it| it.replicated == replicated) {
        let name = pod.name();
        match reply.as_ref().map(|reply| reply.is_master) {
            Ok(Some(true)) => masters.push(name),
            Ok(Some(false)) if replicated => replicas.push(name),
            Ok(Some(false)) => {
                let evidence = format!("pod {name} is a read-only replica, and there is no master");
                let description = format!("Delete pod {name}, which empties Redis's cache");
                let (name, uid) = (name.into(), pod.uid().into());
                let fault = Fault::new(evidence).remedy(RECOVER);
                parts.push(Ok(vec![
                    fault.repair(description, Action::ReplacePod { name, uid }),
                ]));
            }
            Ok(None) => parts.push(Err(Gap::unknown(format!(
                "pod {name} did not tell its role"
            )))),
            Err(gap) => parts.push(Err(gap.clone())),
        }
    }
    // A pod whose role is unknown may be the missing master.
    let (which, what) = match masters.len() {
        0 if replicated && parts.is_empty() => (
            replicas,
            "are all read-only replicas, and there is no master",
        ),
        2.. if replicated => (masters, "each act as the master"),
        _ => return combine(parts),
    };
    let fault = Fault::new(format!("pods {} {what}", which.join(", ")));
    Ok(vec![fault.temporary(true)])
}
