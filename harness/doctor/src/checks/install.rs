//! Whether Argo CD is there. One that was never installed is told from one that is gone.

use argocd_stack_contract::names::{RELEASES, SETTINGS};
use argocd_stack_contract::object::Object;

use super::remedies::{bootstrap_module, restore};
use super::workloads::ESSENTIAL;
use crate::check::{Check, Fault, Faults, Needs};
use crate::report::Severity;
use crate::seen::{Seen, Sight};

pub(super) const CHECKS: &[Check] = &[
    Check {
        id: "not-installed",
        expects: "an Argo CD has been installed in the namespace",
        severity: Severity::Error,
        needs: Needs::Nothing,
        probe: not_installed,
        remedy: "Name Argo CD's cluster and namespace with --context and -n, or apply to install it.",
    },
    Check {
        id: "install-gone",
        expects: "the Argo CD that was installed is still there",
        severity: Severity::Error,
        needs: Needs::Nothing,
        probe: |seen| {
            Ok(Vec::from_iter(if is_empty(seen)? {
                loss(seen)?
            } else {
                None
            }))
        },
        remedy: "Apply, which installs it again with the same keys. If this is not the directory's cluster, name that with --context instead.",
    },
    Check {
        id: "settings-missing",
        expects: "an installed Argo CD has its ConfigMap argocd-cm",
        severity: Severity::Error,
        needs: Needs::Nothing,
        probe: |seen| {
            let is_gone = seen.objects.config_map(SETTINGS)?.is_none() && !is_empty(seen)?;
            Ok(lacks(seen, is_gone, "ConfigMap argocd-cm is gone"))
        },
        remedy: "",
    },
    Check {
        id: "crds-missing",
        expects: "the cluster has Argo CD's CRDs",
        severity: Severity::Error,
        needs: Needs::Install,
        probe: |seen| {
            let is_gone = !seen.objects.has_crds.as_ref()?;
            Ok(lacks(
                seen,
                is_gone,
                "the CRD of Applications or AppProjects is gone",
            ))
        },
        remedy: "",
    },
];

fn lacks(seen: &Seen, is_gone: bool, what: &str) -> Vec<Fault> {
    let fault = Fault::new(format!("{what}, and Argo CD cannot work without it"));
    Vec::from_iter(is_gone.then(|| fault.remedy(restore(seen))))
}

/// Whether the namespace has neither Argo CD's settings nor any of its main workloads.
fn is_empty(seen: &Seen) -> Sight<bool> {
    let mut is_empty = seen.objects.config_map(SETTINGS)?.is_none();
    for component in ESSENTIAL {
        is_empty = is_empty && seen.objects.component(component)?.is_none();
    }
    Ok(is_empty)
}

fn not_installed(seen: &Seen) -> Faults {
    if !is_empty(seen)? || loss(seen)?.is_some() {
        return Ok(Vec::new());
    }
    let namespace = &seen.namespace;
    let fault = Fault::new(format!("namespace {namespace} has no ConfigMap {SETTINGS}"));
    let mut states = seen.directory.iter().flat_map(|directory| &directory.state);
    let is_yet_to_come = states.any(|state| state.managed().all(|it| it.kind != "helm_release"));
    Ok(vec![match is_yet_to_come {
        true => fault.severity(Severity::Warning),
        false => fault,
    }])
}

/// The fault of a namespace without Argo CD, if something shows that it once had one.
fn loss(seen: &Seen) -> Sight<Option<Fault>> {
    let (objects, namespace) = (&seen.objects, &seen.namespace);
    let gone = |trace: &str| {
        Fault::new(format!(
            "Argo CD's workloads and settings are gone from namespace {namespace}, but {trace}"
        ))
    };
    if objects
        .namespace
        .iter()
        .flatten()
        .any(Object::is_terminating)
    {
        let fault = Fault::new(format!("namespace {namespace} is being deleted"));
        return Ok(Some(fault.remedy("Wait until it is gone, and apply.")));
    }
    let releases = objects.releases()?;
    let mut ours = RELEASES.iter().filter_map(|name| releases.get(name));
    let fault = if let Some(revision) = ours.find_map(|it| it.last_deployed()) {
        gone(&format!("Helm release {} is still there", revision.name)).remedy(restore(seen))
    } else if bootstrap_module(seen).is_some() {
        gone("the state records an install there")
    } else if objects.application.as_ref()?.is_some() {
        gone("its Application is still there").remedy(restore(seen))
    } else {
        return Ok(None);
    };
    Ok(Some(fault))
}
