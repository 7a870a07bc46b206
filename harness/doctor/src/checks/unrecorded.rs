//! What an apply created and, being killed, never recorded. Most backends save every 20 seconds.

use argocd_stack_contract::names::*;
use argocd_stack_contract::object::Object;
use argocd_stack_contract::resources::KEY_GENERATORS;
use argocd_stack_terraform::lock::Lock;
use argocd_stack_terraform::state::Instance;

use crate::action::Action;
use crate::check::{Check, Fault, Faults, Needs};
use crate::report::Severity;
use crate::seen::applies::GRACE;
use crate::seen::directory::terraform_made;
use crate::seen::state::{Subject, owner, subject};
use crate::seen::{Gap, Seen, Sight};

pub(super) const CHECKS: &[Check] = &[Check {
    id: "resource-unrecorded",
    expects: "the plan creates nothing that exists already",
    severity: Severity::Error,
    needs: Needs::Directory,
    probe: unrecorded,
    remedy: "Run `argocd-stack recover`, then apply.",
}];

fn unrecorded(seen: &Seen) -> Faults {
    let directory = seen.directory()?;
    let (state, plan) = (directory.state.as_ref()?, &directory.plan);
    // With no Argo CD in the namespace there is nothing to record, whoever's cluster it is.
    if seen.objects.secret(SECRET)?.is_some() && directory.target.as_ref()?.is_err() {
        return Err(Gap::unknown("the state describes another cluster"));
    }
    let (mut existing, mut entries) = (Vec::new(), Vec::new());
    for (index, resource) in plan.creations.instances.iter().enumerate() {
        if let Some(attributes) = live_attributes(seen, resource)? {
            let mut entry = plan.creations.json["resources"][index].clone();
            for (key, value) in attributes {
                entry["instances"][0]["attributes"][key] = value.into();
            }
            entries.push(entry);
            existing.push(resource);
        }
    }
    if existing.is_empty() {
        return plan.failure.clone().map_or(Ok(Vec::new()), Err);
    }
    let addresses = Vec::from_iter(existing.iter().map(|it| it.address())).join(", ");
    let more = plan
        .failure
        .as_ref()
        .map(|gap| format!(". There may be more: {}", gap.reason));
    let fault = Fault::new(format!(
        "the plan creates {addresses}, which the cluster has already{}",
        more.unwrap_or_default()
    ));

    let subjects = existing
        .iter()
        .map(|it| (*it, subject(it, &seen.namespace)));
    let mut held = subjects
        .clone()
        .filter(|it| it.1 != Subject::Nothing)
        .filter_map(|it| owner(state, it.1, &seen.namespace));
    if let Some(old) = held.next() {
        return Ok(vec![fault.remedy(format!(
            "Do not apply, which would delete what the state holds as {}: add a `moved` block.",
            old.address()
        ))]);
    }
    if subjects
        .clone()
        .any(|it| !matches!(it.1, Subject::Object(..)))
        && is_in_use(seen)?
    {
        // Its tokens and admin password have users, and must be restored too.
        return Ok(vec![fault.remedy("This Argo CD is in use, and the state lacks it. Do not apply: restore the state, or run `argocd-stack adopt`.")]);
    }
    let is_local = matches!(directory.lock, Lock::Free | Lock::Abandoned { .. });
    for (resource, subject) in subjects {
        let Subject::Object(kind, name) = subject else {
            continue;
        };
        let made = directory
            .object(&seen.objects, kind, name)?
            .and_then(|it| it.created());
        if made < Some(start_of_last_apply(seen)?) || !has_planned_data(seen, resource, kind, name)?
        {
            return Ok(vec![fault.remedy(format!("{kind} {name} may be another state's. If so, leave it out of this configuration, as create_namespace = false does for the namespace. If not, `terraform import` it as {}.", resource.address()))]);
        }
        if !is_local && made > Some(seen.now - GRACE) {
            return Ok(vec![fault.temporary(true).remedy("An apply may still be running. If it was killed, run `argocd-stack recover` in a minute.")]);
        }
    }
    let description = format!(
        "Record {addresses} in the state, so that Terraform manages and later destroys them"
    );
    Ok(vec![fault.repair(description, Action::Record(entries))])
}

/// What the state needs beside the planned attributes, if this resource exists. A refresh reads the rest.
fn live_attributes(seen: &Seen, resource: &Instance) -> Sight<Option<Vec<(&'static str, String)>>> {
    let (directory, objects) = (seen.directory()?, &seen.objects);
    let id = |id: &str| ("id", id.to_owned());
    // Running pods hold these two passwords, so new ones would split the install.
    let password = |secret, key| {
        Ok(objects
            .secret_value(secret, key)?
            .map(|it| vec![id("none"), ("result", it.into())]))
    };
    let is_first_key = |it: &Instance| it.module == resource.module && it.name == KEY_GENERATORS[0];
    let is_new_password =
        resource.kind == "random_password" && directory.plan.creations.managed().any(is_first_key);
    match (subject(resource, &seen.namespace), resource.name.as_str()) {
        (_, name) if is_new_password && KEY_GENERATORS.contains(&name) => {
            password(SECRET, SIGNING_KEY)
        }
        (_, "redis") if is_new_password => password("argocd-redis", "auth"),
        // The other releases upgrade what they find.
        (Subject::Release(name), "bootstrap") => {
            let deployed = objects
                .releases()?
                .get(name)
                .and_then(|it| it.last_deployed());
            Ok(deployed.map(|_| vec![id(name)]))
        }
        (Subject::Object(kind @ ("Namespace" | "Secret" | "ConfigMap"), name), _) => {
            let live = directory
                .object(objects, kind, name)?
                .filter(|it| terraform_made(*it));
            let path = format!("{}/{name}", seen.namespace);
            Ok(live.map(|_| vec![id(if kind == "Namespace" { name } else { &path })]))
        }
        _ => Ok(None),
    }
}

/// Every state writes under the same field manager, so an object's age has to tell whose it is.
/// The killed apply began after the last finished handover, or else just before `argocd-secret`.
fn start_of_last_apply(seen: &Seen) -> Sight<i64> {
    let verdict = seen
        .objects
        .releases()?
        .get(VERDICT)
        .and_then(|it| it.last_deployed()?.secret.created());
    let secret = seen.objects.secret(SECRET)?.and_then(Object::created);
    Ok(verdict
        .or(secret.map(|made| made - GRACE))
        .unwrap_or(i64::MAX))
}

/// Whether the object holds each value that the plan knows.
fn has_planned_data(seen: &Seen, resource: &Instance, kind: &str, name: &str) -> Sight<bool> {
    for (key, value) in resource.attributes["data"]
        .as_object()
        .into_iter()
        .flatten()
    {
        let live = match kind {
            "Secret" => seen.objects.secret_value(name, key)?,
            _ => Some(seen.objects.setting(name, key)?),
        };
        if value.is_string() && value.as_str() != live {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Whether this is more than the remains of a first apply. That ends with the verdict, or with the
/// teardown's release in a directory that has no handover.
fn is_in_use(seen: &Seen) -> Sight<bool> {
    let last = if seen.release_resource(HANDOVER).is_some() {
        VERDICT
    } else {
        TEARDOWN
    };
    let mut applications = seen.directory()?.applications.as_ref()?.iter();
    Ok(seen.objects.releases()?.contains_key(last)
        || applications.any(|application| application.name() != APPLICATION)
        || seen
            .objects
            .secret(SECRET)?
            .is_some_and(|secret| !terraform_made(secret)))
}
