//! Redis holds sessions' tokens and rendered manifests, Secrets among them.

use crate::action::Action;
use crate::check::{Check, Fault, Faults, Needs, RECOVER};
use crate::json::Json;
use crate::report::Severity;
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

fn unusable(seen: &Seen) -> Faults {
    // Failures from before the namespace's own Redis last started are over.
    let mut up_since = 0;
    let workloads = seen.own_workloads()?.into_iter();
    for workload in workloads.filter(|workload| workload.name().contains("redis")) {
        for pod in seen.pods_of(workload)? {
            let changed = pod.condition("Ready")["lastTransitionTime"].time();
            up_since = up_since.max(changed.unwrap_or_default());
        }
    }
    let address = seen.server_option("--redis", "REDIS_SERVER")?;
    let failures = seen.redis_failures.as_ref()?.iter();
    let current = failures.filter(|failure| failure.time > up_since + RECONNECT_SECONDS);
    let fault = current.max_by_key(|failure| failure.time).map(|failure| {
        let redis = format!("Redis {address}");
        let evidence = format!(
            "pod {} cannot use {}: {}",
            failure.pod,
            redis.trim_end(),
            failure.cause
        );
        Fault::new(evidence).temporary(true)
    });
    Ok(fault.into_iter().collect())
}

fn password(seen: &Seen) -> Faults {
    let pods = seen.redis.as_ref()?;
    let server = seen.server_container()?;
    let mut faults = Vec::new();
    for redis in pods {
        match &redis.reply {
            Some(reply) if !reply.wants_password => {
                faults.push(Fault::new(format!(
                    "pod {} answers without a password",
                    redis.pod
                )));
            }
            Some(reply) if reply.role.is_none() => {
                let fault = Fault::new(format!(
                    "pod {} refuses the password in Argo CD's Secret",
                    redis.pod
                ));
                faults.push(fault.remedy("Each pod reads the password at its start. Restart Redis, then the controller, the repository server and the server."));
            }
            _ => {}
        }
    }
    // An external Redis cannot be asked, but Argo CD's side of it shows.
    let has = |name| {
        Ok::<_, Gap>(
            seen.variable(server, name)?
                .is_some_and(|value| !value.is_empty()),
        )
    };
    if faults.is_empty()
        && !server.is_null()
        && !has("REDIS_PASSWORD")?
        && !has("REDIS_CREDS_DIR_PATH")?
    {
        faults.push(Fault::new("the server is given no REDIS_PASSWORD"));
    }
    Ok(faults)
}

fn master(seen: &Seen) -> Faults {
    let pods = seen.redis.as_ref()?;
    if pods.is_empty() {
        return Ok(Vec::new());
    }
    // A single Redis and a replicated one run side by side while one replaces the other.
    let replicated = pods.iter().any(|redis| redis.replicated);
    let pods: Vec<_> = pods
        .iter()
        .filter(|redis| redis.replicated == replicated)
        .collect();
    let roles = pods
        .iter()
        .filter_map(|redis| Some((*redis, redis.reply.as_ref()?.role.as_deref()?)));
    let (masters, replicas): (Vec<_>, Vec<_>) = roles.partition(|(_, role)| *role == "master");
    if masters.is_empty() && replicas.len() < pods.len() {
        return Err(Gap::unknown("a Redis pod did not tell its role"));
    }
    if !replicated {
        let faults = replicas.into_iter().map(|(redis, _)| {
            let (name, uid) = (redis.pod.clone(), redis.uid.clone());
            let description = format!("Delete pod {name}, which empties Redis's cache");
            let fault = Fault::new(format!(
                "pod {name} is a read-only replica, and there is no master"
            ));
            fault
                .remedy(RECOVER)
                .repair(description, Action::ReplacePod { name, uid })
        });
        return Ok(faults.collect());
    }
    let (which, what) = match masters.len() {
        0 => (
            replicas,
            "are all read-only replicas, and there is no master",
        ),
        1 => return Ok(Vec::new()),
        _ => (masters, "each act as the master"),
    };
    let names: Vec<&str> = which.iter().map(|(redis, _)| redis.pod.as_str()).collect();
    Ok(vec![
        Fault::new(format!("pods {} {what}", names.join(", "))).temporary(true),
    ])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::seen::redis::{Redis, Reply};

    #[test]
    fn a_replicated_redis_needs_exactly_one_master() {
        let found = |roles: [&str; 3]| {
            let pod = |role: &str| Redis {
                pod: role.into(),
                uid: String::new(),
                replicated: true,
                reply: Some(Reply {
                    wants_password: true,
                    role: Some(role.into()),
                }),
            };
            let seen = Seen {
                redis: Ok(roles.map(pod).into()),
                ..Seen::default()
            };
            master(&seen)
                .unwrap()
                .pop()
                .map(|fault| fault.evidence)
                .unwrap_or_default()
        };
        assert_eq!(found(["slave", "master", "slave"]), "");
        assert!(found(["slave"; 3]).contains("no master"));
        assert!(found(["master", "master", "slave"]).contains("each act as the master"));
    }
}
