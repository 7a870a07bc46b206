//! What an apply that failed or was killed leaves in Helm's records.

use argocd_stack_cluster::helm::{Record, Revision};
use argocd_stack_token::format_time;

use super::prelude::*;
use crate::seen::applies::GRACE;
use crate::seen::workload::is_ready;

pub(super) const CHECKS: &[Check] = &[
    Check::error("release-pending", |seen| {
        let unfinished = seen
            .objects
            .last_revisions()?
            .filter(Revision::is_unfinished);
        unfinished.map(|last| pending(seen, last)).collect()
    })
    .expects("no Helm release is left half way")
    .remedy("Run `argocd-stack recover`, then apply."),
    Check::warning("release-failed", |seen| {
        let revisions = seen
            .objects
            .last_revisions()?
            .filter(|last| last.status == "failed");
        revisions.map(|last| failed(seen, last)).collect()
    })
    .expects("the last revision of each Helm release succeeded")
    .remedy("Correct the cause, and apply again."),
    Check::warning("handover-unfinished", |seen| {
        let is_pending = seen.objects.setting(HANDOVER, "outcome")? == "pending";
        faults(is_pending.then(|| format!("ConfigMap {HANDOVER} has the outcome pending")))
    })
    .expects("the last apply saw its handover through")
    .remedy("Correct any other finding, and apply again."),
];

fn pending(seen: &Seen, last: Revision) -> Known<Fault> {
    let (name, number, status) = (last.name, last.number, last.status);
    let age = seen.now - last.changed().unwrap_or(seen.now);
    let fault = Fault::new(format!(
        "release {name} has been {status} at revision {number} for {age} s, so Helm refuses to upgrade it"
    ));
    Ok(if !seen.is_ours(last) {
        let remedy = "It is not Argo CD's, so it is left to whoever installed it.";
        fault.severity(Severity::Warning).remedy(remedy)
    } else if let Some(end) = seen.busy_until(last) {
        let remedy = format!(
            "An apply may still be running. If it was killed, run `argocd-stack recover` after {}, then apply.",
            format_time(end)
        );
        fault.remedy(remedy).temporary(end - seen.now <= GRACE)
    } else if status == "uninstalling" {
        // Helm repeats an uninstall with its hooks. Without the record, a destroy would skip both.
        let uninstall = seen.command("helm uninstall", &[name, "--no-hooks"]);
        fault.remedy(format!(
            "A destroy stopped here: destroy again. To keep Argo CD instead, run {uninstall}, then apply."
        ))
    } else if is_users_first_install(last) && server_is_up(seen)? {
        let rollback = seen.command("helm rollback", &[name, &number.to_string()]);
        fault.remedy(format!(
            "It is the only record of a running Argo CD. Finish it with {rollback}."
        ))
    } else {
        let description = format!("Clear the {status} revision {number} of Helm release {name}");
        fault.repair(
            description,
            Action::ClearRevision(last.secret.clone().into()),
        )
    })
}

fn failed(seen: &Seen, last @ Revision { name, number, .. }: Revision) -> Known<Fault> {
    let reason = last.record().unwrap_or_default().info.description;
    let fault = Fault::new(format!(
        "release {name} failed at revision {number}: {reason}"
    ));
    let is_held = seen.recorded(Subject::Release(name)).is_some();
    // This project's releases upgrade over a failed install. Others find their name taken.
    if is_held || !is_users_first_install(last) || server_is_up(seen)? {
        return Ok(fault);
    }
    // Only the state of this very cluster can show that no state holds the release.
    if !seen.directory().is_ok_and(|it| it.target.is_ok()) || !seen.is_ours(last) {
        let uninstall = seen.command("helm uninstall", &[name]);
        return Ok(fault.remedy(format!(
            "If no Terraform state holds it, free its name with {uninstall}. Then correct the cause, and apply."
        )));
    }
    let description =
        format!("Clear the failed install of Helm release {name}, which keeps its name taken");
    let fault = fault.repair(
        description,
        Action::ClearRevision(last.secret.clone().into()),
    );
    Ok(fault.remedy(format!("{RECOVER} Then correct the cause, and apply.")))
}

/// Whether this is the only record of an Argo CD that our bootstrap did not install, and so the
/// only copy of its values.
fn is_users_first_install(last: Revision) -> bool {
    let is_users = |it: Record| it.is_argo_cd() && it.config["bootstrapFor"].is_null();
    last.number == 1 && last.record().is_some_and(is_users)
}

fn server_is_up(seen: &Seen) -> Known<bool> {
    let Some(server) = seen.objects.component("server")? else {
        return Ok(false);
    };
    let has_ready_pod = seen.objects.pods_of(server)?.into_iter().any(is_ready);
    Ok(has_ready_pod || server.shortfall().is_none())
}
