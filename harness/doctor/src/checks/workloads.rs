//! Whether Argo CD runs, and if not, why.

use serde_json::Value;

use crate::action::Action;
use crate::check::{Check, Fault, Faults, Needs, RECOVER, faults};
use crate::json::Json;
use crate::report::Severity;
use crate::seen::workloads::{container_statuses, crash, is_ready, shortfall, title};
use crate::seen::{Seen, Sight};

pub(super) const CHECKS: &[Check] = &[
    Check {
        id: "not-installed",
        expects: "the namespace has an Argo CD",
        severity: Severity::Error,
        needs: Needs::Nothing,
        probe: not_installed,
        remedy: "Name Argo CD's cluster and namespace with --context and -n, or apply to install it.",
    },
    Check {
        id: "settings-missing",
        expects: "an installed Argo CD has its ConfigMap argocd-cm",
        severity: Severity::Error,
        needs: Needs::Nothing,
        probe: settings_missing,
        remedy: "Apply, which creates it again.",
    },
    Check {
        id: "parameters-outdated",
        expects: "no component crashes on a parameter that has since been corrected",
        severity: Severity::Error,
        needs: Needs::Install,
        probe: super::parameters::outdated,
        remedy: "Run `argocd-stack recover`, then apply.",
    },
    Check {
        id: "rollout-stuck",
        expects: "no StatefulSet waits for a broken pod of an earlier revision",
        severity: Severity::Error,
        needs: Needs::Install,
        probe: stuck,
        remedy: RECOVER,
    },
    Check {
        id: "workload-not-ready",
        expects: "every workload of Argo CD is ready",
        severity: Severity::Error,
        needs: Needs::Install,
        probe: not_ready,
        remedy: "Correct the input or the cluster as the evidence suggests, and apply.",
    },
];

const ESSENTIAL: [&str; 3] = ["application-controller", "repo-server", "server"];
/// How long a pod may take to start before that counts as a fault of its own.
const START_SECONDS: i64 = 180;

fn has_workloads(seen: &Seen) -> bool {
    (ESSENTIAL.iter()).any(|component| matches!(seen.component(component), Ok(Some(_))))
}

fn settings_missing(seen: &Seen) -> Faults {
    let is_gone = seen.config_map("argocd-cm")?.is_none() && has_workloads(seen);
    faults(
        is_gone.then(|| "ConfigMap argocd-cm is gone, and Argo CD cannot work without it".into()),
    )
}

fn not_installed(seen: &Seen) -> Faults {
    if seen.config_map("argocd-cm")?.is_some() || has_workloads(seen) {
        return Ok(Vec::new());
    }
    let fault = Fault::new(format!(
        "namespace {} has no ConfigMap argocd-cm",
        seen.namespace
    ));
    let mut states = seen.directory.iter().flat_map(|directory| &directory.state);
    let is_yet_to_come = states.any(|state| state.managed().all(|r| r.kind != "helm_release"));
    Ok(vec![if is_yet_to_come {
        fault.severity(Severity::Warning)
    } else {
        fault
    }])
}

fn stuck(seen: &Seen) -> Faults {
    let mut faults = Vec::new();
    for workload in seen.own_workloads()? {
        let Some(wanted) = workload["status"]["updateRevision"].as_str() else {
            continue;
        };
        for pod in seen.pods_of(workload)? {
            let (name, revision) = (pod.name(), pod.label("controller-revision-hash"));
            if revision != wanted && !is_ready(pod) {
                let evidence = format!(
                    "pod {name} of revision {revision} is not ready, so {} never gets to {wanted}",
                    title(workload)
                );
                let description = format!("Delete pod {name}, so that its current revision starts");
                faults.push(Fault::new(evidence).repair(description, Action::replace_pod(pod)));
            }
        }
    }
    Ok(faults)
}

pub(super) fn not_ready(seen: &Seen) -> Faults {
    let mut faults = Vec::new();
    for component in ESSENTIAL {
        match seen.component(component)? {
            None => faults.push(Fault::new(format!(
                "there is no workload for the {component}"
            ))),
            Some(workload) if workload["spec"]["replicas"] == 0 => {
                let fault = Fault::new(format!("{} is scaled to zero", title(workload)));
                faults.push(fault.remedy("Scale it up with `kubectl scale`."));
            }
            Some(_) => {}
        }
    }
    for workload in seen.own_workloads()? {
        faults.extend(diagnose(seen, workload)?);
    }
    Ok(faults)
}

pub(super) fn diagnose(seen: &Seen, workload: &Value) -> Sight<Option<Fault>> {
    let Some(shortfall) = shortfall(workload) else {
        return Ok(None);
    };
    let mut pods = seen.pods_of(workload)?;
    let lacks_pods = (pods.len() as i64) < workload["spec"]["replicas"].number();
    pods.retain(|pod| !is_ready(pod));
    let mut reasons: Vec<String> = pods.iter().filter_map(|pod| obstacle(seen, pod)).collect();
    if let Some(failure) = workload.condition("ReplicaFailure")["message"].as_str() {
        reasons.push(failure.into());
    } else if lacks_pods {
        reasons.extend(last_warning(seen, workload, &["FailedCreate"]));
    }
    let is_young = |pod: &&Value| {
        (pod["metadata"]["creationTimestamp"].time())
            .is_some_and(|made| seen.now - made < START_SECONDS)
    };
    // A component may exit once because another is not up yet.
    let has_exited_once = |pod: &&Value| {
        container_statuses(pod)
            .any(|status| crash(status).is_some() && status["restartCount"].number() < 2)
    };
    let is_starting = pods.iter().all(is_young)
        && reasons.len() <= pods.iter().copied().filter(has_exited_once).count();
    if reasons.is_empty() {
        reasons.extend(pods.iter().map(|pod| {
            let why = last_warning(
                seen,
                pod,
                &["Unhealthy", "FailedMount", "FailedCreatePodSandBox"],
            );
            format!(
                "pod {}: {}",
                pod.name(),
                why.as_deref().unwrap_or("not ready yet")
            )
        }));
    }
    reasons.insert(0, format!("{} {shortfall}", title(workload)));
    Ok(Some(Fault::new(reasons.join("; ")).temporary(is_starting)))
}

/// Why a pod will not become ready by waiting.
fn obstacle(seen: &Seen, pod: &Value) -> Option<String> {
    let (name, scheduled) = (pod.name(), pod.condition("PodScheduled"));
    if scheduled["status"] == "False" {
        return Some(format!(
            "pod {name} cannot be scheduled: {}",
            scheduled["message"].text()
        ));
    }
    container_statuses(pod).find_map(|status| {
        let (container, waiting) = (status["name"].text(), &status["state"]["waiting"]);
        let why = match (crash(status), waiting["reason"].text()) {
            (Some(end), "" | "CrashLoopBackOff") => {
                let words = seen.last_words.get(&(name.into(), container.into()));
                let words = words.map_or(end["message"].text(), String::as_str);
                format!(
                    "exited with {} ({}) {words}",
                    end["exitCode"],
                    end["reason"].text()
                )
            }
            (_, "" | "ContainerCreating" | "PodInitializing") => return None,
            (_, reason) => format!("{reason} {}", waiting["message"].text()),
        };
        Some(format!("pod {name}, container {container}: {why}"))
    })
}

fn last_warning(seen: &Seen, object: &Value, reasons: &[&str]) -> Option<String> {
    let events = seen.events.iter().flatten().filter(|event| {
        event["involvedObject"]["uid"] == object["metadata"]["uid"]
            && reasons.contains(&event["reason"].text())
    });
    let last = events.max_by_key(|event| event["lastTimestamp"].time())?;
    Some(last["message"].text().into())
}
