//! Terraform's state, held against the cluster.

use argocd_stack_terraform::{lock::Lock, state::Instance};

use super::defects;
use super::prelude::*;

pub(super) const CHECKS: &[Check] = &[
    Check::error("state-locked", locked)
        .expects("no run holds the local state, and none was killed holding it")
        .remedy("Wait for it to end. Until then, `recover` changes nothing."),
    Check::error("state-foreign", foreign)
        .expects("the state describes this cluster")
        .remedy("Name this directory's cluster with --context. If that object was made anew, apply. Until then, `recover` changes nothing."),
    Check::error("resource-tainted", tainted)
        .expects("no resource is tainted")
        .remedy(RECOVER),
    Check::warning("resource-missing", missing)
        .expects("what the state records exists")
        .remedy("Apply, which creates it again."),
];

fn locked(seen: &Seen) -> Faults {
    match &seen.directory()?.lock {
        Lock::Unseen | Lock::Free => Ok(Vec::new()),
        Lock::Unknown(why) => Err(Gap::Unknown(why.clone())),
        Lock::Held(holder) => faults([format!("Terraform is running: {holder}")]),
        Lock::Abandoned { holder, file } => {
            let description = format!("Remove {}, whose lock nobody holds", file.display());
            let fault = Fault::new(format!("Terraform was killed: {holder}"))
                .severity(Severity::Warning)
                .remedy("Run `argocd-stack recover`, then apply.");
            Ok(vec![fault.repair(description, Action::RemoveLockFile)])
        }
    }
}

fn foreign(seen: &Seen) -> Faults {
    let directory = seen.directory()?;
    match &directory.difference {
        Some(what) => faults([format!(
            "the cluster is not the directory's: {what} differs"
        )]),
        None => Ok(directory.target.as_ref().map(|_| Vec::new())?),
    }
}

fn tainted(seen: &Seen) -> Faults {
    let resources = seen.directory()?.state.as_ref()?.managed();
    let tainted = resources.filter(|resource| resource.is_tainted());
    Ok(tainted.map(|resource| taint(seen, resource)).collect())
}

fn taint(seen: &Seen, resource: &Instance) -> Fault {
    const ASKED_FOR: &str = "It was created in full, so somebody may have asked for that";
    let address = resource.address();
    let evidence = format!("{address} is tainted, so the next apply replaces it");
    let fault = |more: &str| Fault::new(format!("{evidence}. {more}"));
    let choice = format!("Apply to replace it, or keep it with `terraform untaint '{address}'`.");
    let warning = |more| fault(more).severity(Severity::Warning).remedy(&choice);
    match subject(resource, &seen.namespace) {
        Subject::Nothing | Subject::Keys => warning(ASKED_FOR),
        // Without a cluster there is no namespace, and every object would seem to be elsewhere.
        Subject::Other if !seen.namespace.is_empty() => warning("It is not in Argo CD's namespace"),
        subject if was_created_in_full(resource) && !is_vital(subject) => {
            fault(ASKED_FOR).remedy(choice)
        }
        subject => match defects::flaw(seen, subject) {
            Ok(None) => fault("It works as it is")
                .repair(format!("Untaint {address}"), Action::Untaint(address)),
            Ok(Some(why)) => fault(&format!("It is not safe to untaint: {why}"))
                .remedy("Repair it and run `argocd-stack recover`, or apply to replace it."),
            Err(gap) => fault(&format!("Whether it works cannot be seen: {gap}")).remedy(format!(
                "Correct that, and run `argocd-stack recover`. Or: {choice}"
            )),
        },
    }
}

/// The state does not say who tainted a resource. But a provider records an object's uid, or a
/// release as deployed, only when the create has succeeded, and Terraform seldom taints those.
fn was_created_in_full(resource: &Instance) -> bool {
    let uid = resource.attributes["metadata"][0]["uid"].as_str();
    uid.is_some_and(|uid| !uid.is_empty()) || resource.attributes["status"] == "deployed"
}

/// Whether a replacement would delete a part of Argo CD that holds others. Nobody wants that for
/// one that works, and a provider's inconsistent result taints it even after a full create.
fn is_vital(subject: Subject) -> bool {
    matches!(subject, Subject::Release(name) if RELEASES.contains(&name))
        || matches!(
            subject,
            Subject::Object("Namespace" | "Application" | "AppProject", _)
        )
        || subject == Subject::Object("Secret", SECRET)
}

fn missing(seen: &Seen) -> Faults {
    const ADOPT: &str =
        "Argo CD manages itself, so it must not be installed again: run `argocd-stack adopt`.";
    let (directory, objects) = (seen.directory()?, &seen.objects);
    let (state, releases) = (directory.state.as_ref()?, objects.releases()?);
    if directory.difference.is_some() {
        return Err(Gap::Unknown("the state describes another cluster".into()));
    }
    let mut faults = Vec::new();
    for resource in state.managed() {
        let recorded = format!("{} is in the state", resource.address());
        let gone = |kind, name| Fault::new(format!("{recorded}, but {kind} {name} is gone"));
        match subject(resource, &seen.namespace) {
            Subject::Object(kind, name) if directory.object(objects, kind, name)?.is_none() => {
                faults.push(gone(kind, name));
            }
            Subject::Release(name) if !releases.contains_key(name) => {
                let mut fault = gone("Helm release", name);
                let manages_itself = name == INSTALL && objects.application.as_ref()?.is_some();
                fault.remedy = manages_itself.then(|| ADOPT.into());
                faults.push(fault);
            }
            _ => {}
        }
    }
    Ok(faults)
}
