//! The path of the bootstrap's chart, which the state holds and the provider loads at every plan.

use argocd_stack_terraform::identity::release_value;
use argocd_stack_terraform::modules::{self, Module};
use argocd_stack_terraform::state::Instance;

use super::prelude::*;

pub(super) const CHECKS: &[Check] = &[Check::error("state-chart-stale", stale)
    .expects("the state can follow the bootstrap to the directory that it is in now")
    .remedy("Run `argocd-stack recover`, then apply.")];

fn stale(seen: &Seen) -> Faults {
    let directory = seen.directory()?;
    let mut bootstraps = modules::ours(directory.terraform.directory());
    bootstraps.retain(Module::is_bootstrap);
    let mut faults = Vec::new();
    for release in directory.state.as_ref()?.managed() {
        let is_install = matches!(
            subject(release, &seen.namespace),
            Subject::Release(INSTALL | ADOPTED)
        );
        if is_install && release.name == "bootstrap" {
            faults.extend(fault(seen, release, &bootstraps)?);
        }
    }
    Ok(faults)
}

fn fault(seen: &Seen, release: &Instance, bootstraps: &[Module]) -> Known<Option<Fault>> {
    // After a rename, the state has the old address. The first release never renders the chart
    // again, so any copy of it serves.
    let own = bootstraps.iter().find(|it| it.is_at(&release.module));
    let module = own.or(bootstraps.iter().find(|it| is_first_release(it)));
    let (Some(module), Some(recorded)) = (module, release.attributes["chart"].as_str()) else {
        return Ok(None);
    };
    let path = format!("{}/../charts/argocd", module.dir);
    let directory = seen.directory()?.terraform.directory();
    let problem = if is_first_release(module) && !directory.join(recorded).exists() {
        "which is not there, so every plan fails with \"Unable to locate chart\""
    } else if !is_first_release(module) && recorded != path && refuses_upgrade(seen, release)? {
        "and the chart refuses a new path, since ConfigMap argocd-first-install is gone or changed"
    } else {
        return Ok(None);
    };
    let address = release.address();
    let fault = Fault::new(format!("{address} has its chart at {recorded}, {problem}"));
    let description = format!("Set the chart of {address} to {path} in the state");
    let action = Action::SetChart(release.module.clone(), path);
    Ok(Some(fault.repair(description, action)))
}

/// The first release of the modules ignores a new path. Only it has this chart.
fn is_first_release(module: &Module) -> bool {
    module.has("../charts/adopted/Chart.yaml")
}

/// A new path makes Helm upgrade the release. The chart allows that only with the values of the
/// first install, which it knows by the time in them (_first-install.tpl).
fn refuses_upgrade(seen: &Seen, release: &Instance) -> Known<bool> {
    let planned_at = release_value(&release.attributes, "/firstInstall/plannedAt");
    let recorded = seen.objects.setting("argocd-first-install", "plannedAt")?;
    let is_installed =
        release.attributes["name"] == INSTALL && seen.objects.releases()?.contains_key(INSTALL);
    Ok(is_installed && planned_at.unwrap_or(json!("")) != recorded)
}
