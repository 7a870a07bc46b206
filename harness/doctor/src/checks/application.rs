//! The Application by which Argo CD manages itself. An install that never had one passes.

use super::prelude::*;
use super::remedies::{FROM_CHART, patch, restore, sync};

pub(super) const CHECKS: &[Check] = &[
    Check::error("crds-missing", crds_missing)
        .expects("the cluster has Argo CD's CRDs")
        .remedy(FROM_CHART),
    Check::error("application-missing", |seen| Ok(Vec::from_iter(missing(seen)?)))
        .expects("the Application that the handover made exists")
        .remedy("Apply, which creates it again."),
    Check::error("chart-server-missing", |seen| faults(chart_server_fault(seen)?))
        .expects("the chart server that Argo CD's own Application reads is there")
        .remedy("Apply, which puts it back."),
    Check::error("source-empty", |seen| by_status(seen, |it| Vec::from_iter(empty_source(it))))
        .expects("the source of Argo CD's own Application renders Argo CD")
        .remedy("Do not sync it. Correct the source or the values so that the chart renders again, and apply."),
    Check::error("application-conditions", reported_errors)
        .expects("Argo CD's own Application reports no error")
        .remedy("Correct the source, the values or the project that the message names, and apply."),
    Check::error("sync-failed", |seen| by_status(seen, |it| Vec::from_iter(failed_sync(seen, it))))
        .expects("Argo CD has not given up syncing itself")
        .remedy("Remove the cause, then run `argocd-stack recover`. If the cause is an input, correct it and apply."),
    Check::warning("application-status", |seen| by_status(seen, |it| status(seen, it)))
        .expects("Argo CD's own Application is synced and healthy")
        .remedy("Correct the other findings. If there are none, the Application's page in Argo CD names the objects."),
];

const SKIP_RECONCILE: &str = "argocd.argoproj.io/skip-reconcile";

/// Argo CD's own Application. If the handover's one is gone, a check of it cannot tell.
pub(super) fn own(seen: &Seen) -> Known<Option<&Application>> {
    match missing(seen)? {
        Some(_) => Err(Gap::Unknown(format!("Application {APPLICATION} is gone"))),
        None => Ok(seen.objects.application.as_ref()?.as_ref()),
    }
}

/// The first sign that an Application is not synced and healthy as it is now.
/// Under manual sync, a healthy one may be out of sync.
pub(super) fn flaw(seen: &Seen, application: &Application) -> Option<String> {
    let mut judged = application.clone();
    let awaits_user = application.automated().is_none()
        && application.status.sync.status == "OutOfSync"
        && application.failed_sync().is_none();
    if awaits_user {
        judged.status.sync.status = "Synced".into();
    }
    let errors = conditions(application).into_iter();
    let errors = errors.filter(|fault| fault.severity != Some(Severity::Warning));
    let empty = empty_source(application).filter(|_| application.name() == APPLICATION);
    let first = errors.chain(empty).chain(status(seen, &judged)).next();
    (first.map(|fault| fault.evidence))
        .or_else(|| doubt(seen, application).err().map(|gap| gap.to_string()))
}

/// Runs a check that reads the status. It passes only if the status can be trusted.
fn by_status(seen: &Seen, judge: impl Fn(&Application) -> Vec<Fault>) -> Faults {
    let Some(application) = own(seen)? else {
        return Ok(Vec::new());
    };
    let faults = judge(application);
    if faults.is_empty() {
        doubt(seen, application)?;
    }
    Ok(faults)
}

/// Fails with the reason why a status that shows no fault proves nothing.
fn doubt(seen: &Seen, application: &Application) -> Known<()> {
    let controller = seen.objects.component("application-controller")?;
    let why = match application.staleness() {
        _ if controller.is_none_or(|it| it.ready == 0) => "has no running controller",
        _ if application.annotation(SKIP_RECONCILE) == "true" => "is not reconciled",
        _ if application.is_syncing() => "is syncing",
        Some(staleness) => staleness,
        None => return Ok(()),
    };
    let name = application.name();
    Err(Gap::Unknown(format!("Application {name} {why}")))
}

fn crds_missing(seen: &Seen) -> Faults {
    let is_gone = !seen.objects.has_crds.as_ref()?;
    let fault = Fault::new("the CRD of Applications or AppProjects is gone, with all its objects");
    Ok(Vec::from_iter(is_gone.then(|| fault.remedy(restore(seen)))))
}

fn missing(seen: &Seen) -> Known<Option<Fault>> {
    if seen.objects.application.as_ref()?.is_some() {
        return Ok(None);
    }
    let last = match seen.objects.releases()?.get(HANDOVER) {
        Some(it) if it.last_deployed().is_some() && it.last().status != "uninstalling" => it.last(),
        _ => return Ok(None),
    };
    let evidence = format!("Application {APPLICATION} of release {HANDOVER} is gone");
    let fault = Fault::new(evidence);
    if matches!(seen.objects.has_crds, Ok(false)) {
        return Ok(Some(fault.remedy(restore(seen))));
    }
    let mut objects = last.record().unwrap_or_default().objects();
    objects.retain(|it| it["kind"] == "AppProject" || it["kind"] == "Application");
    if last.status != "deployed" || objects.iter().all(|it| it["kind"] != "Application") {
        return Ok(Some(fault));
    }
    for object in &mut objects {
        // Helm adds these to what it creates, and refuses an object without them.
        let metadata = &mut object["metadata"];
        metadata["labels"][MANAGED_BY_LABEL] = json!("Helm");
        metadata["annotations"][RELEASE_ANNOTATION] = json!(HANDOVER);
        metadata["annotations"]["meta.helm.sh/release-namespace"] = json!(seen.namespace);
    }
    let description = format!("Create Application {APPLICATION} again, as its release records it");
    let fault = fault.remedy("Apply, which creates it again. So does `argocd-stack recover`.");
    Ok(Some(fault.repair(description, Action::Restore(objects))))
}

fn chart_server_fault(seen: &Seen) -> Known<Option<String>> {
    let address = format!("git://{CHART_SERVER}.{}.svc/", seen.namespace);
    if own(seen)?.is_none_or(|it| !it.spec.source.repo_url.starts_with(&address)) {
        return Ok(None);
    }
    let (kind, state) = match named(seen.objects.workloads.as_ref()?, CHART_SERVER) {
        None => ("Deployment", "is gone"),
        Some(server) if server.wanted == 0 => ("Deployment", "is scaled to zero"),
        Some(_) if seen.objects.chart_service.as_ref()?.is_none() => ("Service", "is gone"),
        Some(_) => return Ok(None),
    };
    let evidence = format!("{kind} {CHART_SERVER} {state}, so Argo CD cannot read its own chart");
    Ok(Some(evidence))
}

fn empty_source(application: &Application) -> Option<Fault> {
    let is_empty = application.renders_nothing() && application.staleness().is_none();
    let source = format!("the source of Application {}", application.name());
    is_empty.then(|| Fault::new(source + " renders nothing, so pruning would delete Argo CD"))
}

fn reported_errors(seen: &Seen) -> Faults {
    if matches!(chart_server_fault(seen), Ok(Some(_))) {
        return Err(Gap::Unknown("Argo CD cannot read its own chart".into()));
    }
    let mut faults = by_status(seen, conditions)?;
    // A pod that is not ready may be the cause, and then the error goes when the pod is up.
    let mut workloads = seen.objects.own_workloads().into_iter().flatten();
    if workloads.any(|workload| workload.shortfall().is_some()) {
        faults.iter_mut().for_each(|fault| fault.temporary = true);
    }
    Ok(faults)
}

fn conditions(application: &Application) -> Vec<Fault> {
    let faults = application.status.conditions.iter().filter_map(|it| {
        let fault = Fault::new(format!("{}: {}", it.r#type, it.message));
        match it.r#type.as_str() {
            // The failed sync has a check of its own.
            "SyncError" if application.failed_sync().is_some() => None,
            "SharedResourceWarning" | "RepeatedResourceWarning" => {
                Some(fault.severity(Severity::Warning))
            }
            kind => (kind.ends_with("Error")).then(|| fault.temporary(application.is_syncing())),
        }
    });
    faults.collect()
}

fn failed_sync(seen: &Seen, application: &Application) -> Option<Fault> {
    let (name, last) = (application.name(), application.failed_sync()?);
    let (retries, message) = (last.retry_count, &last.message);
    let fault = Fault::new(format!(
        "the last sync failed after {retries} retries: {message}"
    ));
    Some(if application.renders_nothing() {
        fault.remedy("Correct the source so that it renders Argo CD, and apply.")
    } else if application.wants_sync() {
        let description = format!("Restart the sync of Application {name}");
        fault.repair(description, Action::Sync(name.into()))
    } else {
        fault.remedy(format!("Remove the cause. {}", sync(seen, application)))
    })
}

fn status(seen: &Seen, application: &Application) -> Vec<Fault> {
    let (name, status) = (application.name(), &application.status);
    let (is_syncing, differences) = (application.is_syncing(), application.differences());
    let is = |state: &str| Fault::new(format!("Application {name} {state}"));
    let error = |state: &str| is(state).severity(Severity::Error);
    let edit = |metadata| patch(seen, application, json!({ "metadata": metadata }));
    let annotate = |entry| format!("Run {}.", edit(json!({ "annotations": entry })));
    let retry = (status.operation_state.as_ref()).filter(|it| is_syncing && it.retry_count > 0);
    let mut faults = Vec::new();
    if application.is_terminating() {
        let stop = edit(json!({ "finalizers": null }));
        faults.push(error("is being deleted").remedy(format!("Run {stop} at once, and apply.")));
    } else if application.annotation(SKIP_RECONCILE) == "true" {
        let remedy = annotate(json!({ SKIP_RECONCILE: null }));
        faults.push(is(&format!("has the annotation {SKIP_RECONCILE}")).remedy(remedy));
    } else if let Some(retry) = retry {
        faults.push(error(&format!("is retrying its sync: {}", retry.message)));
    } else if status.sync.status == "Unknown" {
        faults.push(is("cannot be compared with its source"));
    } else if let Some(staleness) = application.staleness() {
        let remedy = annotate(json!({ "argocd.argoproj.io/refresh": "normal" }));
        faults.push(is(staleness).remedy(remedy).temporary(true));
    } else if !differences.is_empty() {
        let mut fault = is(&format!("is OutOfSync: {}", differences.join(", ")));
        fault.remedy =
            (!is_syncing && !application.renders_nothing()).then(|| sync(seen, application));
        faults.push(fault.temporary(is_syncing));
    }
    match status.health.status.as_str() {
        "Healthy" | "" => {}
        "Progressing" => faults.push(is("is Progressing").temporary(true)),
        health => faults.push(error(&format!("is {health}")).temporary(is_syncing)),
    }
    faults
}
