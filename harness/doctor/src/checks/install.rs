//! Whether Argo CD is there. One that was never installed is told from one that is gone.

use argocd_stack_terraform::state::Instance;

use super::prelude::*;
use super::remedies::{FROM_CHART, bootstrap_module, restore};
use super::workloads::ESSENTIAL;

pub(super) const CHECKS: &[Check] = &[
    Check::error("not-installed", not_installed)
        .expects("an Argo CD has been installed in the namespace")
        .remedy("Name Argo CD's cluster and namespace with --context and -n, or apply to install it."),
    Check::error("install-gone", gone)
        .expects("the Argo CD that was installed is still there")
        .remedy("Apply, which installs it again with the same keys. If this is not the directory's cluster, name that with --context instead."),
    Check::error("settings-missing", settings_missing)
        .expects("an installed Argo CD has its ConfigMap argocd-cm")
        .remedy(FROM_CHART),
];

const WITHOUT_KEYS: &str = "The state holds no credential. If you have a backup, run `argocd-stack restore` first. Then apply, which makes a new signing key if there is none. If this is not the directory's cluster, name that with --context instead.";

/// Whether the namespace has neither Argo CD's settings nor any of its main workloads.
fn is_empty(seen: &Seen) -> Known<bool> {
    let mut is_empty = seen.objects.config_map(SETTINGS)?.is_none();
    for component in ESSENTIAL {
        is_empty = is_empty && seen.objects.component(component)?.is_none();
    }
    Ok(is_empty)
}

fn not_installed(seen: &Seen) -> Faults {
    if !is_empty(seen)? || !gone(seen)?.is_empty() {
        return Ok(Vec::new());
    }
    let namespace = &seen.namespace;
    let mut fault = Fault::new(format!("namespace {namespace} has no ConfigMap {SETTINGS}"));
    let installs = |it: &Instance| {
        it.kind == "helm_release"
            && !BEFORE_INSTALL
                .iter()
                .any(|name| it.attributes["name"] == *name)
    };
    let mut states = seen.directory.iter().flat_map(|directory| &directory.state);
    let is_yet_to_come = states.any(|state| !state.managed().any(installs));
    fault.severity = is_yet_to_come.then_some(Severity::Warning);
    Ok(vec![fault])
}

/// Fails for a namespace without Argo CD, if something shows that it once had one.
fn gone(seen: &Seen) -> Faults {
    if !is_empty(seen)? {
        return Ok(Vec::new());
    }
    let (objects, releases) = (&seen.objects, seen.objects.releases()?);
    let ours = RELEASES
        .iter()
        .filter(|name| !BEFORE_INSTALL.contains(name));
    let mut ours = ours.filter_map(|name| releases.get(name));
    let gone = format!("Argo CD is gone from namespace {}", seen.namespace);
    let but = |trace: &str| Fault::new(format!("{gone}, but {trace}"));
    let fault = if matches!(&objects.namespace, Ok(Some(it)) if it.is_terminating()) {
        but("the namespace is still being deleted").remedy("Wait until it is gone, and apply.")
    } else if let Some(revision) = ours.find_map(|it| it.last_deployed()) {
        but(&format!("Helm release {} is still there", revision.name)).remedy(restore(seen))
    } else if bootstrap_module(seen).is_some() && seen.keeps_secrets_in_cluster() {
        but("the state records an install there").remedy(WITHOUT_KEYS)
    } else if bootstrap_module(seen).is_some() {
        but("the state records an install there")
    } else if objects.application.as_ref()?.is_some() {
        but("its Application is still there").remedy(restore(seen))
    } else {
        return Ok(Vec::new());
    };
    Ok(vec![fault])
}

fn settings_missing(seen: &Seen) -> Faults {
    let is_gone = seen.objects.config_map(SETTINGS)?.is_none() && !is_empty(seen)?;
    let fault = Fault::new("ConfigMap argocd-cm is gone, and Argo CD cannot work without it");
    Ok(Vec::from_iter(is_gone.then(|| fault.remedy(restore(seen)))))
}
