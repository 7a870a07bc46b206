//! What an apply that failed or was killed leaves in Helm's records.

use argocd_stack_cluster::helm::{Record, Release, Revision};
use argocd_stack_contract::names::HANDOVER;
use argocd_stack_token::format_time;

use crate::action::Action;
use crate::check::{Check, Fault, Faults, RECOVER, faults};
use crate::report::Severity;
use crate::seen::applies::GRACE;
use crate::seen::state::{Subject, owner};
use crate::seen::workload::is_ready;
use crate::seen::{Seen, Sight};

pub(super) const CHECKS: &[Check] = &[
    Check {
        id: "release-pending",
        expects: "no Helm release is left half way",
        severity: Severity::Error,
        probe: pending,
        remedy: "Run `argocd-stack recover`, then apply.",
    },
    Check {
        id: "release-failed",
        expects: "the last revision of each Helm release succeeded",
        severity: Severity::Warning,
        probe: failed,
        remedy: "Correct the cause, and apply again.",
    },
    Check {
        id: "handover-unfinished",
        expects: "the last apply saw its handover through",
        severity: Severity::Warning,
        probe: |seen| {
            let is_pending = seen.objects.setting(HANDOVER, "outcome")? == "pending";
            faults(is_pending.then(|| format!("ConfigMap {HANDOVER} has the outcome pending")))
        },
        remedy: "Correct any other finding, and apply again.",
    },
];

fn pending(seen: &Seen) -> Faults {
    let releases = seen.objects.releases()?;
    let unfinished = releases.values().filter(|it| it.last().is_unfinished());
    let fault = |release: &Release| {
        let last @ Revision {
            name,
            number,
            status,
            ..
        } = release.last();
        let age = seen.now - last.changed().unwrap_or(seen.now);
        let fault = Fault::new(format!(
            "release {name} has been {status} at revision {number} for {age} s, so Helm refuses to upgrade it"
        ));
        Ok(if !seen.is_ours(last) {
            fault
                .severity(Severity::Warning)
                .remedy("It is not Argo CD's, so it is left to whoever installed it.")
        } else if let Some(end) = seen.busy_until(last) {
            let remedy = format!(
                "An apply may still be running. If it was killed, run `argocd-stack recover` after {}, then apply.",
                format_time(end)
            );
            fault.remedy(remedy).temporary(end - seen.now <= GRACE)
        } else if status == "uninstalling" {
            // Helm repeats an uninstall with its hooks. Without the record, a destroy would skip both.
            let uninstall = seen.command("helm", &["uninstall", name, "--no-hooks"]);
            fault.remedy(format!(
                "A destroy stopped here: destroy again. To keep Argo CD instead, run {uninstall}, then apply."
            ))
        } else if is_users_first_install(last) && server_is_up(seen)? {
            let rollback = seen.command("helm", &["rollback", name, &number.to_string()]);
            fault.remedy(format!(
                "It is the only record of a running Argo CD. Finish it with {rollback}."
            ))
        } else {
            fault.repair(
                format!("Clear the {status} revision {number} of Helm release {name}"),
                clear(last),
            )
        })
    };
    unfinished.map(fault).collect()
}

fn failed(seen: &Seen) -> Faults {
    let releases = seen.objects.releases()?;
    let failed = releases.values().filter(|it| it.last().status == "failed");
    let fault = |release: &Release| {
        let last @ Revision { name, number, .. } = release.last();
        let reason = last.record().unwrap_or_default().info.description;
        let fault = Fault::new(format!(
            "release {name} failed at revision {number}: {reason}"
        ));
        let mut states = seen.directory.iter().flat_map(|it| &it.state);
        let is_held = states.any(|it| owner(it, Subject::Release(name), &seen.namespace).is_some());
        // This project's releases upgrade over a failed install. Others find their name taken.
        if is_held || !is_users_first_install(last) || server_is_up(seen)? {
            return Ok(fault);
        }
        // Only the state of this very cluster can show that no state holds the release.
        if !seen.directory().is_ok_and(|it| it.target.is_ok()) || !seen.is_ours(last) {
            let uninstall = seen.command("helm", &["uninstall", name]);
            return Ok(fault.remedy(format!(
                "If no Terraform state holds it, free its name with {uninstall}. Then correct the cause, and apply."
            )));
        }
        let description =
            format!("Clear the failed install of Helm release {name}, which keeps its name taken");
        let fault = fault.repair(description, clear(last));
        Ok(fault.remedy(format!("{RECOVER} Then correct the cause, and apply.")))
    };
    failed.map(fault).collect()
}

/// Whether this is the only record of an Argo CD that our bootstrap did not install, and so the
/// only copy of its values.
fn is_users_first_install(last: Revision) -> bool {
    let is_users = |it: Record| it.is_argo_cd() && it.config["bootstrapFor"].is_null();
    last.number == 1 && last.record().is_some_and(is_users)
}

fn server_is_up(seen: &Seen) -> Sight<bool> {
    let Some(server) = seen.objects.component("server")? else {
        return Ok(false);
    };
    let has_ready_pod = seen.objects.pods_of(server)?.into_iter().any(is_ready);
    Ok(has_ready_pod || server.shortfall().is_none())
}

fn clear(revision: Revision) -> Action {
    Action::ClearRevision {
        record: Box::new(revision.secret.clone()),
        // The next apply takes the same revision, and must not inherit this one's deadline.
        timer: (revision.name == HANDOVER).then(|| format!("{HANDOVER}-timer-{}", revision.number)),
    }
}
