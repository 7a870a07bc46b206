//! The Application by which Argo CD manages itself. An install that has none is not faulted.

use serde_json::{Value, json};

use crate::action::Action;
use crate::check::{Check, Fault, Faults, Needs, faults};
use crate::json::{Json, named};
use crate::report::Severity;
use crate::seen::application::{CHART_SERVER, would_prune_everything};
use crate::seen::release::HANDOVER;
use crate::seen::workloads::shortfall;
use crate::seen::{Seen, Sight};

pub(super) const CHECKS: &[Check] = &[
    Check {
        id: "application-missing",
        expects: "the Application that the handover made exists",
        severity: Severity::Error,
        needs: Needs::Install,
        probe: missing,
        remedy: "Apply, which creates it again. So does `argocd-stack recover`.",
    },
    Check {
        id: "chart-server-missing",
        expects: "the chart server that Argo CD's own Application reads is there",
        severity: Severity::Error,
        needs: Needs::Install,
        probe: |seen| faults(chart_server_fault(seen)?),
        remedy: "Apply, which puts it back.",
    },
    Check {
        id: "source-empty",
        expects: "the source of Argo CD's own Application renders Argo CD",
        severity: Severity::Error,
        needs: Needs::Install,
        probe: empty_source,
        remedy: "Do not sync it. Correct the source or the values so that the chart renders again, and apply.",
    },
    Check {
        id: "application-conditions",
        expects: "Argo CD's own Application reports no error",
        severity: Severity::Error,
        needs: Needs::Install,
        probe: reported_errors,
        remedy: "Correct the source, the values or the project that the message names, and apply.",
    },
    Check {
        id: "sync-failed",
        expects: "Argo CD has not given up syncing itself",
        severity: Severity::Error,
        needs: Needs::Install,
        probe: |seen| {
            Ok(seen
                .application
                .as_ref()?
                .iter()
                .filter_map(gave_up)
                .collect())
        },
        remedy: "Remove the cause, then run `argocd-stack recover`. If the cause is an input, correct it and apply.",
    },
    Check {
        id: "application-status",
        expects: "Argo CD's own Application is synced and healthy",
        severity: Severity::Warning,
        needs: Needs::Install,
        probe: |seen| Ok(seen.application.as_ref()?.iter().flat_map(status).collect()),
        remedy: "See the other findings. With manual sync, sync the Application.",
    },
];

fn missing(seen: &Seen) -> Faults {
    if seen.application.as_ref()?.is_some() {
        return Ok(Vec::new());
    }
    let releases = seen.releases()?;
    let Some(release) = releases
        .get(HANDOVER)
        .filter(|release| release.status == "deployed")
    else {
        return Ok(Vec::new());
    };
    let mut objects = release.objects();
    objects.retain(|object| matches!(object["kind"].text(), "AppProject" | "Application"));
    for object in &mut objects {
        // Helm adds these to what it creates, and refuses an object without them.
        let metadata = &mut object["metadata"];
        metadata["labels"]["app.kubernetes.io/managed-by"] = json!("Helm");
        metadata["annotations"]["meta.helm.sh/release-name"] = json!(HANDOVER);
        metadata["annotations"]["meta.helm.sh/release-namespace"] = json!(seen.namespace);
    }
    let fault = Fault::new(format!(
        "release {HANDOVER} is deployed, but Application argocd is gone"
    ));
    let description = format!("Create Application argocd again, as release {HANDOVER} records it");
    Ok(vec![fault.repair(description, Action::Restore(objects))])
}

fn chart_server_fault(seen: &Seen) -> Sight<Option<String>> {
    if !seen.reads_chart_server()? {
        return Ok(None);
    }
    let (kind, state) = match named(seen.workloads.as_ref()?, CHART_SERVER) {
        None => ("Deployment", "is gone"),
        Some(server) if server["spec"]["replicas"] == 0 => ("Deployment", "is scaled to zero"),
        Some(_) if seen.chart_service.as_ref()?.is_none() => ("Service", "is gone"),
        Some(_) => return Ok(None),
    };
    Ok(Some(format!(
        "{kind} {CHART_SERVER} {state}, so Argo CD cannot read its own chart"
    )))
}

fn empty_source(seen: &Seen) -> Faults {
    // A source that cannot be read also leaves every object to prune, but its status is Unknown.
    let empty = seen.application.as_ref()?.iter().filter(|application| {
        application["status"]["sync"]["status"] == "OutOfSync"
            && would_prune_everything(application)
    });
    faults(empty.map(|application| {
        format!(
            "the source of Application {} renders nothing, so a sync would delete Argo CD",
            application.name()
        )
    }))
}

/// The Application's error conditions. While an Argo CD pod is not ready they may be caused by
/// that, so they are marked temporary. A missing chart server explains them, so they are left out.
fn reported_errors(seen: &Seen) -> Faults {
    if matches!(chart_server_fault(seen), Ok(Some(_))) {
        return Ok(Vec::new());
    }
    let workloads = seen.own_workloads().unwrap_or_default();
    let is_echo = workloads
        .into_iter()
        .any(|workload| shortfall(workload).is_some());
    let faults = seen.application.as_ref()?.iter().flat_map(conditions);
    Ok(faults
        .map(|fault| {
            if is_echo {
                fault.temporary(true)
            } else {
                fault
            }
        })
        .collect())
}

pub(super) fn conditions(application: &Value) -> Vec<Fault> {
    let fault = |condition: &Value| {
        let (kind, message) = (condition["type"].text(), condition["message"].text());
        let fault = Fault::new(format!("{kind}: {message}"));
        match kind {
            // The failed sync has a check of its own.
            "SyncError" if gave_up(application).is_some() => None,
            "SharedResourceWarning" | "RepeatedResourceWarning" => {
                Some(fault.severity(Severity::Warning))
            }
            _ => kind
                .ends_with("Error")
                .then(|| fault.temporary(is_syncing(application))),
        }
    };
    (application["status"]["conditions"].items().iter())
        .filter_map(fault)
        .collect()
}

fn is_syncing(application: &Value) -> bool {
    application["operation"].is_object()
}

fn gave_up(application: &Value) -> Option<Fault> {
    let last = &application["status"]["operationState"];
    let has_failed = matches!(last["phase"].text(), "Failed" | "Error");
    if !has_failed || is_syncing(application) || differences(application).is_empty() {
        return None;
    }
    let (name, retries) = (application.name(), last["retryCount"].number());
    let fault = Fault::new(format!(
        "the last sync failed after {retries} retries: {}",
        last["message"].text()
    ));
    if would_prune_everything(application) {
        return Some(fault.remedy("Correct the source so that it renders Argo CD, and apply."));
    }
    // Under manual sync, only the sync that somebody asked for is repeated.
    let is_asked_for = last["syncResult"]["source"] == application["spec"]["source"]
        && last["syncResult"]["revision"] == application["status"]["sync"]["revision"]
        && last["operation"]["sync"]["resources"].is_null()
        && last["operation"]["sync"]["dryRun"] != true;
    Some(match is_automated(application) || is_asked_for {
        true => fault.repair(
            format!("Restart the sync of Application {name}"),
            Action::Sync(name.into()),
        ),
        false => fault.remedy("Remove the cause, and sync the Application."),
    })
}

pub(super) fn is_automated(application: &Value) -> bool {
    let automated = &application["spec"]["syncPolicy"]["automated"];
    automated.is_object() && automated["enabled"] != false
}

/// What is out of sync. With pruning off, what is only left to prune stays so by choice.
fn differences(application: &Value) -> Vec<String> {
    let status = &application["status"];
    if status["sync"]["status"] != "OutOfSync" {
        return Vec::new();
    }
    if status["resources"].items().is_empty() {
        return vec!["its objects".into()];
    }
    let prunes = application["spec"]["syncPolicy"]["automated"]["prune"] == true;
    let differs = |object: &&Value| {
        object["status"] == "OutOfSync" && (prunes || object["requiresPruning"] != true)
    };
    let objects = status["resources"].items().iter().filter(differs);
    objects
        .map(|object| format!("{} {}", object["kind"].text(), object["name"].text()))
        .collect()
}

pub(super) fn status(application: &Value) -> Vec<Fault> {
    let (name, status) = (application.name(), &application["status"]);
    let (sync, health) = (
        status["sync"]["status"].text(),
        status["health"]["status"].text(),
    );
    let (running, differences) = (&status["operationState"], differences(application));
    let is = |state: &str| Fault::new(format!("Application {name} {state}"));
    let mut faults = Vec::new();
    if application.is_terminating() {
        faults.push(is("is being deleted").severity(Severity::Error));
    }
    if is_syncing(application) && running["retryCount"].number() > 0 {
        faults.push(
            is(&format!(
                "is retrying its sync: {}",
                running["message"].text()
            ))
            .severity(Severity::Error),
        );
    } else if sync.is_empty() {
        faults.push(is("has not been compared yet").temporary(true));
    } else if sync == "Unknown" {
        faults.push(is("cannot be compared with its source"));
    } else if !differences.is_empty() {
        let fault = is(&format!("is OutOfSync: {}", differences.join(", ")));
        faults.push(fault.temporary(is_syncing(application)));
    }
    match health {
        "Healthy" | "" => {}
        "Progressing" => faults.push(is("is Progressing").temporary(true)),
        _ => faults.push(
            is(&format!("is {health}"))
                .severity(Severity::Error)
                .temporary(is_syncing(application)),
        ),
    }
    faults
}
