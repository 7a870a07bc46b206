//! What an apply created and, being killed, never recorded. Most backends save every 20 seconds.

use serde_json::{Value, json};

use super::state::{is_foreign, opened};
use crate::action::Action;
use crate::api::Kind;
use crate::check::{Check, Fault, Faults, Needs};
use crate::json::Json;
use crate::report::Severity;
use crate::seen::release::HANDOVER;
use crate::seen::state::{Resource, Target};
use crate::seen::{Directory, Seen, Sight};

pub(super) const CHECKS: &[Check] = &[Check {
    id: "resource-unrecorded",
    expects: "the plan creates nothing that exists already",
    severity: Severity::Error,
    needs: Needs::Directory,
    probe: unrecorded,
    remedy: "Run `argocd-stack recover`, then apply.",
}];

fn unrecorded(seen: &Seen) -> Faults {
    let creations = opened(seen)?.0.creations.as_ref()?;
    if creations.is_empty() || is_foreign(seen)? {
        return Ok(Vec::new());
    }
    let (mut addresses, mut entries, mut is_bootstrap) = (Vec::new(), Vec::new(), false);
    for creation in creations {
        let resource = &creation.resource;
        if let Some(attributes) = live_attributes(seen, resource)? {
            is_bootstrap |= matches!(resource.kind.as_str(), "helm_release" | "random_password");
            addresses.push(resource.address.as_str());
            entries.push(creation.entry(attributes));
        }
    }
    if entries.is_empty() {
        return Ok(Vec::new());
    }
    let addresses = addresses.join(", ");
    let fault = Fault::new(format!(
        "the plan creates {addresses}, which the cluster has already"
    ));
    if is_bootstrap && is_in_use(seen)? {
        // Its tokens and admin password have users, and must be restored too.
        return Ok(vec![fault.remedy("This Argo CD is in use, and the state lacks it. Do not apply: restore the state, or run `argocd-stack adopt`.")]);
    }
    let description = format!(
        "Record {addresses} in the state, so that Terraform manages and later destroys them"
    );
    Ok(vec![fault.repair(description, Action::Record(entries))])
}

/// What the state needs beside the planned attributes, if this resource exists. A refresh reads the rest.
fn live_attributes(seen: &Seen, resource: &Resource) -> Sight<Option<Value>> {
    // Running pods hold these two, so new ones would split the install.
    let password = |secret, key| {
        let value = seen.secret_value(secret, key)?;
        Ok(value.map(|value| json!({ "id": "none", "result": value })))
    };
    match (
        resource.target(&seen.namespace),
        resource.kind.as_str(),
        resource.name.as_str(),
    ) {
        (_, "random_password", "argocd_server_secretkey" | "rotated_server_secretkey")
            if creates_bootstrap(seen, resource)? =>
        {
            password("argocd-secret", "server.secretkey")
        }
        (_, "random_password", "redis") if creates_bootstrap(seen, resource)? => {
            password("argocd-redis", "auth")
        }
        // The other releases upgrade what they find.
        (Target::Release(name), _, "bootstrap") => {
            let is_deployed = seen
                .releases()?
                .get(name)
                .is_some_and(|release| release.was_deployed);
            Ok(is_deployed.then(|| json!({ "id": name })))
        }
        (Target::Object(kind @ (Kind::Namespace | Kind::Secret | Kind::ConfigMap), name), ..)
            if !resource.is_partial() =>
        {
            let live = opened(seen)?.0.object(seen, kind, name)?;
            let id = match kind {
                Kind::Namespace => name.into(),
                _ => format!("{}/{name}", seen.namespace),
            };
            // What somebody else made is not Terraform's to take.
            Ok(live
                .filter(|live| Directory::terraform_made(live))
                .map(|_| json!({ "id": id })))
        }
        _ => Ok(None),
    }
}

/// Whether this resource's module is a bootstrap whose first key is yet to be recorded.
fn creates_bootstrap(seen: &Seen, resource: &Resource) -> Sight<bool> {
    let mut created = opened(seen)?
        .0
        .creations
        .as_ref()?
        .iter()
        .map(|creation| &creation.resource);
    Ok(created
        .any(|other| other.module == resource.module && other.name == "argocd_server_secretkey"))
}

/// Whether this is more than the remains of a first apply.
fn is_in_use(seen: &Seen) -> Sight<bool> {
    let applications = opened(seen)?.0.applications.as_ref()?;
    Ok(seen
        .releases()?
        .contains_key(format!("{HANDOVER}-verdict").as_str())
        || applications
            .iter()
            .any(|application| application.name() != "argocd")
        || seen
            .secret("argocd-secret")?
            .is_some_and(|secret| !Directory::terraform_made(secret)))
}
