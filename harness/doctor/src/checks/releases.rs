//! What an apply that failed or was killed leaves in Helm's records.

use crate::action::Action;
use crate::check::{Check, Fault, Faults, Needs, RECOVER, faults};
use crate::json::Json;
use crate::report::Severity;
use crate::seen::Seen;
use crate::seen::release::{HANDOVER, Release};
use crate::seen::state::Target;
use argocd_stack_terraform::lock::Lock;

pub(super) const CHECKS: &[Check] = &[
    Check {
        id: "release-pending",
        expects: "no Helm release is left half way",
        severity: Severity::Error,
        needs: Needs::Nothing,
        probe: pending,
        remedy: "If no apply is running, run `argocd-stack recover`, then apply.",
    },
    Check {
        id: "release-failed",
        expects: "the last revision of each Helm release succeeded",
        severity: Severity::Warning,
        needs: Needs::Nothing,
        probe: failed,
        remedy: "Correct the cause, and apply again.",
    },
    Check {
        id: "handover-unfinished",
        expects: "the last apply saw its handover through",
        severity: Severity::Warning,
        needs: Needs::Install,
        probe: |seen| {
            let is_pending = seen.data(HANDOVER)?["outcome"] == "pending";
            faults(is_pending.then(|| format!("ConfigMap {HANDOVER} has the outcome pending")))
        },
        remedy: "Correct any other finding, and apply again.",
    },
];

fn pending(seen: &Seen) -> Faults {
    let is_pending = |release: &Release| {
        release.status.starts_with("pending") || release.status == "uninstalling"
    };
    let releases = seen.releases()?.into_values().filter(is_pending);
    let fault = |release: Release| {
        let Release {
            name,
            revision,
            status,
            secret,
            ..
        } = release;
        let age = seen.now
            - secret["metadata"]["creationTimestamp"]
                .time()
                .unwrap_or(seen.now);
        let fault = Fault::new(format!(
            "release {name} is {status} at revision {revision}, made {age} s ago, so Helm refuses to change it"
        ));
        if !is_ours(seen, &release) {
            return fault.severity(Severity::Warning).remedy(format!(
                "It is not Argo CD's. If nobody is working on it, delete the Secret {}.",
                secret.name()
            ));
        }
        let caveat = match seen.directory.as_ref().map(|directory| &directory.lock) {
            Some(Lock::Abandoned { .. }) => "The last apply in this directory was killed",
            _ => "Its apply may still be running: go on only if it has ended",
        };
        let description =
            format!("Clear the {status} revision {revision} of Helm release {name}. {caveat}");
        fault.repair(description, clear(&release))
    };
    Ok(releases.map(fault).collect())
}

fn failed(seen: &Seen) -> Faults {
    let releases = seen.releases()?.into_values();
    let fault = |release: Release| {
        let (name, revision, record) = (release.name, release.revision, release.record());
        let reason = record["info"]["description"].text();
        let fault = Fault::new(format!(
            "release {name} failed at revision {revision}: {reason}"
        ));
        // This project's releases upgrade over a failed install. Others find their name taken.
        if !release.was_deployed
            && revision == 1
            && record["chart"]["metadata"]["name"] == "argo-cd"
        {
            let description = format!(
                "Clear the failed install of Helm release {name}, which keeps its name taken"
            );
            return fault
                .repair(description, clear(&release))
                .remedy(format!("{RECOVER} Then correct the cause, and apply."));
        }
        fault
    };
    Ok(releases
        .filter(|release| release.status == "failed")
        .map(fault)
        .collect())
}

fn clear(release: &Release) -> Action {
    Action::ClearRevision {
        secret: release.secret.name().into(),
        version: release.secret["metadata"]["resourceVersion"].text().into(),
        // The next apply takes the same revision, and must not inherit this one's deadline.
        timer: (release.name == HANDOVER).then(|| format!("{HANDOVER}-timer-{}", release.revision)),
    }
}

/// The namespace may be shared with other releases.
fn is_ours(seen: &Seen, release: &Release) -> bool {
    let mut states = seen.directory.iter().flat_map(|directory| &directory.state);
    let workloads = seen.own_workloads().unwrap_or_default();
    release.name.starts_with("argocd")
        || states.any(|state| state.has(Target::Release(release.name), &seen.namespace))
        || (workloads.iter())
            .any(|workload| workload.label("app.kubernetes.io/instance") == release.name)
        || release.record()["chart"]["metadata"]["name"] == "argo-cd"
}
