//! Remedies that depend on how Argo CD was installed and on what is left of it.

use super::prelude::*;

pub const FROM_CHART: &str = "Create what is gone from the chart that installed this Argo CD.";

/// The command that sends this merge patch to the Application.
pub fn patch(seen: &Seen, application: &Application, patch: Value) -> String {
    let (name, patch) = (application.name(), patch.to_string());
    let arguments = [name, "--type", "merge", "-p", &patch];
    seen.command("kubectl patch application", &arguments)
}

/// Starts a sync that prunes nothing. It needs no running server.
pub fn sync(seen: &Seen, application: &Application) -> String {
    let policy = application.spec.sync_policy.as_ref();
    let options = policy.and_then(|it| it.sync_options.as_ref());
    // Argo CD merges the request into the last sync's record, whose pruning and source would stay.
    let sync = json!({
        "operation": { "sync": { "syncOptions": options } },
        "status": { "operationState": null },
    });
    format!("Sync it: {}.", patch(seen, application, sync))
}

/// How to get back objects without which Argo CD cannot sync, and so cannot heal itself.
pub fn restore(seen: &Seen) -> String {
    let objects = &seen.objects;
    let lacks_crds = matches!(objects.has_crds, Ok(false));
    if matches!(objects.config_map(RECORD), Ok(Some(_))) && !lacks_crds {
        let mut applications = objects.application.iter().flatten();
        let manual = applications.find(|it| it.automated().is_none());
        let then = manual.map_or(String::new(), |it| format!(" {}", sync(seen, it)));
        return format!("Apply, which restores what Argo CD needs in order to sync.{then}");
    }
    // Only our bootstrap makes the teardown release. After an adoption, it installs nothing.
    let releases = objects.releases().unwrap_or_default();
    if !releases.contains_key(TEARDOWN) || releases.contains_key(ADOPTED) {
        return FROM_CHART.into();
    }
    let module = likely_bootstrap(seen);
    let [install, projects] =
        ["bootstrap", "projects[0]"].map(|it| format!("`-replace='{module}helm_release.{it}'`"));
    let mut remedy = format!("Apply with {install}, which installs Argo CD again.");
    if lacks_crds {
        remedy += &format!(" If you have argocd_projects, then apply with {projects}.");
    }
    remedy
}

/// [`bootstrap_module`], or without a state the address that the docs give for the install's form.
pub fn likely_bootstrap(seen: &Seen) -> &str {
    bootstrap_module(seen).unwrap_or_else(|| {
        let releases = seen.objects.releases().unwrap_or_default();
        let install = [ADOPTED, INSTALL].iter().find_map(|it| releases.get(it));
        let record = install
            .and_then(|it| it.last().record())
            .unwrap_or_default();
        match record.config["firstInstall"]["fromFinalValues"] == true {
            true => "module.argocd.module.bootstrap[0].",
            false => "module.bootstrap.",
        }
    })
}

/// What the addresses in the bootstrap start with, if the state has one for this namespace.
pub fn bootstrap_module(seen: &Seen) -> Option<&str> {
    let find = |name| seen.recorded(Subject::Release(name));
    let release = [INSTALL, ADOPTED].into_iter().find_map(find)?;
    Some(release.resource.rsplit_once("helm_release.")?.0)
}
