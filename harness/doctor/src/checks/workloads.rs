//! Whether Argo CD's workloads run, and if not, why.

use super::prelude::*;
use super::remedies::{restore, sync};
use crate::seen::workload::{Workload, container_statuses, crash, is_ready};

pub(super) const CHECKS: &[Check] = &[
    Check::error("rollout-stuck", stuck)
        .expects("no StatefulSet waits for a broken pod of an earlier revision")
        .remedy(RECOVER),
    Check::error("workload-not-ready", not_ready)
        .expects("every workload of Argo CD is ready")
        .remedy("Correct the input or the cluster as the evidence suggests, and apply."),
];

/// The components that every Argo CD has. It needs all but the server in order to sync.
pub(super) const ESSENTIAL: [&str; 3] = ["application-controller", "repo-server", "server"];
/// How long a pod may take to start before that counts as a fault of its own.
const START_SECONDS: i64 = 180;

fn stuck(seen: &Seen) -> Faults {
    let mut faults = Vec::new();
    for workload in seen.objects.own_workloads()? {
        let Some(wanted) = &workload.update_revision else {
            continue;
        };
        let pods = seen.objects.pods_of(workload)?.into_iter();
        for pod in pods.filter(|pod| !is_ready(pod) && !workload.holds_back(pod)) {
            if let Some(revision) = workload.old_revision(pod) {
                let (name, set) = (pod.name(), workload.title());
                let evidence = format!(
                    "pod {name} of revision {revision} is not ready, so {set} never gets to {wanted}"
                );
                let description = format!("Delete pod {name}, so that its current revision starts");
                let action = Action::ReplacePod(pod_id(pod));
                faults.push(Fault::new(evidence).repair(description, action));
            }
        }
    }
    Ok(faults)
}

pub(super) fn not_ready(seen: &Seen) -> Faults {
    let mut faults = Vec::new();
    for component in ESSENTIAL {
        match seen.objects.component(component)? {
            None => {
                // A plan does not notice a missing server, and a sync brings it back.
                let remedy = match &seen.objects.application {
                    Ok(Some(application)) if component == "server" && faults.is_empty() => {
                        sync(seen, application)
                    }
                    _ => restore(seen),
                };
                let evidence = format!("there is no workload for the {component}");
                faults.push(Fault::new(evidence).remedy(remedy));
            }
            Some(workload) if workload.wanted == 0 => {
                let fault = Fault::new(format!("{} is scaled to zero", workload.title()));
                let arguments = [workload.kind, workload.name(), "--replicas", "1"];
                let scale = seen.command("kubectl scale", &arguments);
                faults.push(fault.remedy(format!("Run {scale}.")));
            }
            Some(_) => {}
        }
    }
    for workload in seen.objects.own_workloads()? {
        faults.extend(diagnose(seen, workload)?);
    }
    Ok(faults)
}

/// Why a workload is not ready, if it is not.
fn diagnose(seen: &Seen, workload: &Workload) -> Known<Option<Fault>> {
    let Some(shortfall) = workload.shortfall() else {
        return Ok(None);
    };
    let mut pods = seen.objects.pods_of(workload)?;
    let lacks_pods = pods.len() < workload.wanted as usize;
    pods.retain(|pod| !is_ready(pod));
    let mut reasons = Vec::from_iter(pods.iter().filter_map(|pod| obstacle(seen, pod)));
    let refusal = || last_warning(seen, workload, &["FailedCreate"]).filter(|_| lacks_pods);
    reasons.extend(workload.replica_failure.clone().or_else(refusal));

    let is_young = |pod: &&Pod| (pod.created()).is_some_and(|made| seen.now - made < START_SECONDS);
    // A component may exit once because another is not up yet.
    let has_exited_once =
        |pod: &&&Pod| container_statuses(pod).any(|it| crash(it).is_some() && it.restart_count < 2);
    let is_starting =
        pods.iter().all(is_young) && reasons.len() <= pods.iter().filter(has_exited_once).count();
    if reasons.is_empty() {
        const DELAYS: [&str; 3] = ["Unhealthy", "FailedMount", "FailedCreatePodSandBox"];
        for pod in pods {
            let why = last_warning(seen, pod, &DELAYS).unwrap_or("not ready yet".into());
            reasons.push(format!("pod {}: {why}", pod.name()));
        }
    }
    reasons.insert(0, format!("{} {shortfall}", workload.title()));
    Ok(Some(Fault::new(reasons.join("; ")).temporary(is_starting)))
}

/// Why a pod will not become ready by waiting.
fn obstacle(seen: &Seen, pod: &Pod) -> Option<String> {
    let name = pod.name();
    let text = |it: &Option<String>| it.clone().unwrap_or_default();
    let mut conditions = pod.status.iter().flat_map(|it| &it.conditions).flatten();
    if let Some(it) = conditions.find(|it| it.type_ == "PodScheduled" && it.status == "False") {
        let why = text(&it.message);
        return Some(format!("pod {name} cannot be scheduled: {why}"));
    }
    container_statuses(pod).find_map(|status| {
        let waiting = status.state.clone().and_then(|it| it.waiting);
        let waiting = waiting.unwrap_or_default();
        let why = match (crash(status), text(&waiting.reason).as_str()) {
            (Some(end), "" | "CrashLoopBackOff") => {
                let line = seen.crash_logs.get(&(name.into(), status.name.clone()));
                let line = line.cloned().unwrap_or(text(&end.message));
                let reason = text(&end.reason);
                format!("exited with {} ({reason}) {line}", end.exit_code)
            }
            (_, "" | "ContainerCreating" | "PodInitializing") => return None,
            (_, reason) => format!("{reason} {}", text(&waiting.message)),
        };
        Some(format!("pod {name}, container {}: {why}", status.name))
    })
}

/// The message of the object's latest event with one of these reasons.
fn last_warning(seen: &Seen, object: &impl Object, reasons: &[&str]) -> Option<String> {
    let events = seen.objects.events.iter().flatten().filter(|event| {
        event.involved_object.uid == object.meta().uid
            && reasons.contains(&event.reason.as_deref().unwrap_or_default())
    });
    let last = events.max_by_key(|event| &event.last_timestamp)?;
    last.message.clone()
}
