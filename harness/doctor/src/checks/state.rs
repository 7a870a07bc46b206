//! Terraform's state, held against the cluster.

use super::soundness::{self, Verdict};
use crate::action::Action;
use crate::api::Kind;
use crate::check::{Check, Fault, Faults, Needs, RECOVER, faults};
use crate::json::Json;
use crate::report::Severity;
use crate::seen::state::{State, Target};
use crate::seen::{Directory, Gap, Seen, Sight};
use argocd_stack_terraform::lock::Lock;

pub(super) const CHECKS: &[Check] = &[
    Check {
        id: "state-locked",
        expects: "no run holds the local state, and none was killed holding it",
        severity: Severity::Error,
        needs: Needs::Directory,
        probe: locked,
        remedy: "Wait for it to end. Until then, `recover` changes nothing.",
    },
    Check {
        id: "state-foreign",
        expects: "the state describes this cluster",
        severity: Severity::Error,
        needs: Needs::Directory,
        probe: |seen| {
            let evidence = || {
                format!(
                    "namespace {} is not the one that the state records: its uid differs",
                    seen.namespace
                )
            };
            faults(is_foreign(seen)?.then(evidence))
        },
        remedy: "Name this directory's cluster with --context. If the namespace was made anew, apply.",
    },
    Check {
        id: "resource-tainted",
        expects: "no resource is tainted",
        severity: Severity::Error,
        needs: Needs::Directory,
        probe: tainted,
        remedy: RECOVER,
    },
    Check {
        id: "resource-missing",
        expects: "what the state records exists",
        severity: Severity::Warning,
        needs: Needs::Directory,
        probe: missing,
        remedy: "Apply, which creates it again.",
    },
];

pub(super) fn opened(seen: &Seen) -> Sight<(&Directory, &State)> {
    let directory = seen.directory.as_ref().ok_or_else(Gap::default)?;
    Ok((directory, directory.state.as_ref()?))
}

fn locked(seen: &Seen) -> Faults {
    let fault = seen
        .directory
        .as_ref()
        .and_then(|directory| match &directory.lock {
            Lock::Unseen => None,
            Lock::Held(holder) => Some(Fault::new(format!("Terraform is running: {holder}"))),
            Lock::Abandoned { holder, file } => {
                let fault = Fault::new(format!("Terraform was killed: {holder}"))
                    .severity(Severity::Warning);
                let description = format!("Remove {}, whose lock nobody holds", file.display());
                Some(
                    fault
                        .remedy("Run `argocd-stack recover`, then apply.")
                        .repair(description, Action::RemoveLockFile),
                )
            }
        });
    Ok(Vec::from_iter(fault))
}

/// A state may record namespaces of this name in several clusters.
pub(super) fn is_foreign(seen: &Seen) -> Sight<bool> {
    let namespace = Target::Object(Kind::Namespace, &seen.namespace);
    let resources = opened(seen)?.1.resources.iter();
    let recorded = resources.filter(|resource| resource.target(&seen.namespace) == namespace);
    let uids: Vec<&str> = recorded
        .map(|r| r.metadata()["uid"].text())
        .filter(|uid| !uid.is_empty())
        .collect();
    if uids.is_empty() {
        return Ok(false);
    }
    let live = seen.namespace_object.as_ref()?.as_ref();
    Ok(live.is_some_and(|live| !uids.contains(&live["metadata"]["uid"].text())))
}

fn tainted(seen: &Seen) -> Faults {
    let resources = opened(seen)?
        .1
        .resources
        .iter()
        .filter(|resource| resource.tainted);
    let faults = resources.map(|resource| {
        let address = &resource.address;
        let fault = |but: &str| Fault::new(format!("{address} is tainted, so the next apply replaces it{but}"));
        match soundness::judge(seen, resource) {
            Ok(Verdict::Sound) => fault(", though it is sound").repair(format!("Untaint {address}"), Action::Untaint(address.clone())),
            Ok(Verdict::Broken(why)) => fault(&format!(". It is not safe to untaint: {why}"))
                .remedy("Repair the live object and run `argocd-stack recover`, or apply to replace it."),
            Ok(Verdict::NotOurs) => fault(". It is no object in Argo CD's namespace")
                .severity(Severity::Warning)
                .remedy("Untaint it yourself if it is sound, or apply to replace it."),
            Err(gap) => fault(&format!(". Whether it is sound cannot be seen: {}", gap.reason))
                .remedy("Restore the access, and run `argocd-stack recover`."),
        }
    });
    Ok(faults.collect())
}

fn missing(seen: &Seen) -> Faults {
    let (directory, state) = opened(seen)?;
    if is_foreign(seen)? {
        return Err(Gap::unknown("the state describes another cluster"));
    }
    let mut found = Vec::new();
    for resource in state
        .resources
        .iter()
        .filter(|resource| !resource.is_partial())
    {
        let gone = |what: String| {
            Fault::new(format!(
                "{} is in the state, but {what} is gone",
                resource.address
            ))
        };
        match resource.target(&seen.namespace) {
            Target::Object(kind, name) if directory.object(seen, kind, name)?.is_none() => {
                found.push(gone(format!("{kind:?} {name}")));
            }
            Target::Release(name) if !seen.releases()?.contains_key(name) => {
                let fault = gone(format!("Helm release {name}"));
                found.push(match name == "argocd" && seen.application.as_ref()?.is_some() {
                    true => fault.remedy("Argo CD manages itself, so it must not be installed again: run `argocd-stack adopt`."),
                    false => fault,
                });
            }
            _ => {}
        }
    }
    Ok(found)
}
