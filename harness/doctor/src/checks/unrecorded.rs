//! What an apply created and, being killed, never recorded. Most backends save every 20 seconds.

use std::os::unix::fs::MetadataExt;

use argocd_stack_contract::resources::{KEY_GENERATORS, is_label};
use argocd_stack_terraform::{lock::Lock, state::Instance};

use super::claim::{is_in_use, lost_claim};
use super::prelude::*;
use crate::seen::applies::GRACE;
use crate::seen::directory::{OPEN, terraform_made};

pub(super) const CHECKS: &[Check] = &[Check::error("resource-unrecorded", unrecorded)
    .expects("the plan creates nothing that exists already")
    .remedy("Run `argocd-stack recover`, then apply.")];

const IN_USE: &str = "This Argo CD is in use, and the state lacks it. Do not apply: restore the \
    state, or run `argocd-stack adopt`.";
const JUST_MADE: &str =
    "An apply may still be running. If not, run `argocd-stack recover` in a minute.";

fn unrecorded(seen: &Seen) -> Faults {
    let directory = seen.directory()?;
    let plan = &directory.plan;
    // Without `argocd-secret` only a namespace is at stake, which is reported even with no match.
    if seen.objects.secret(SECRET)?.is_some() || directory.difference.is_some() {
        directory.target.as_ref()?;
    }
    let (mut existing, mut entries) = (Vec::new(), Vec::new());
    for (index, resource) in plan.creations.instances.iter().enumerate() {
        if let Some(attributes) = live_attributes(seen, resource)? {
            let mut entry = plan.creations.json["resources"][index].clone();
            for (key, value) in attributes {
                entry["instances"][0]["attributes"][key] = value;
            }
            entries.push(entry);
            existing.push(resource);
        }
    }
    let mut faults = Vec::new();
    let mut objections = Vec::new();
    if !existing.is_empty() {
        let addresses = Vec::from_iter(existing.iter().map(|it| it.address())).join(", ");
        let mut evidence = format!("the plan creates {addresses}, which the cluster has already");
        if let Some(gap) = &plan.failure {
            evidence += &format!(". There may be more: {gap}");
        }
        let description = format!(
            "Record {addresses} in the state, so that Terraform manages and later destroys them"
        );
        faults.push(Fault::new(evidence).repair(description, Action::Record(entries)));
    }
    for resource in existing {
        objections.push(objection(
            seen,
            resource,
            subject(resource, &seen.namespace),
        )?);
    }
    if let Some((release, claim)) = lost_claim(seen)? {
        let evidence = format!("ConfigMap {SECRETS} names another state, so an apply is refused");
        let description =
            format!("Open the claim in ConfigMap {SECRETS}, so that the next apply takes it");
        let action = Action::SetData(claim.clone().into(), json!({ "state": OPEN }), Vec::new());
        faults.push(Fault::new(evidence).repair(description, action));
        objections.push(match is_in_use(seen)? {
            true => Some(IN_USE.into()),
            false => objection(seen, release, Subject::Object("ConfigMap", SECRETS))?,
        });
    }
    let Some(first) = faults.first() else {
        return plan.failure.clone().map_or(Ok(faults), Err);
    };
    // The repairs belong together, so an objection to one stops them all.
    Ok(match objections.into_iter().flatten().next() {
        Some(remedy) => vec![Fault::new(&first.evidence).remedy(remedy)],
        None => faults,
    })
}

/// What to do instead, if it is not safe to record this resource.
fn objection(seen: &Seen, resource: &Instance, subject: Subject) -> Known<Option<String>> {
    let directory = seen.directory()?;
    if let Some(old) = seen
        .recorded(subject)
        .filter(|_| subject != Subject::Nothing)
    {
        return Ok(Some(format!(
            "Do not apply, which would delete what the state holds as {}: add a `moved` block.",
            old.address()
        )));
    }
    // Its tokens and admin password have users, and must be restored too.
    let is_install = |it: &Instance| {
        it.resource.ends_with("helm_release.bootstrap") || it.name == KEY_GENERATORS[0]
    };
    if directory.plan.creations.managed().any(is_install) && is_in_use(seen)? {
        return Ok(Some(IN_USE.into()));
    }
    let Subject::Object(kind, name) = subject else {
        return Ok(None);
    };
    let live = directory.object(&seen.objects, kind, name)?;
    let made = live.and_then(Object::created);
    let is_new = made >= Some(start_of_last_apply(seen)?) || is_killed_runs_first(seen, made)?;
    if directory.target.is_err() || !is_new || !has_planned_data(seen, resource, kind, name)? {
        return Ok(Some(format!(
            "{kind} {name} may be another state's. If so, leave it out of this configuration, as create_namespace = false does for the namespace. If not, `terraform import` it as {}.",
            resource.address()
        )));
    }
    let is_local = matches!(directory.lock, Lock::Free | Lock::Abandoned { .. });
    Ok((!is_local && made > Some(seen.now - GRACE)).then(|| JUST_MADE.into()))
}

/// What the state needs beside the planned attributes, if it exists. A refresh reads the rest.
fn live_attributes(seen: &Seen, resource: &Instance) -> Known<Option<Vec<(&'static str, Value)>>> {
    let (directory, objects) = (seen.directory()?, &seen.objects);
    let id = |id: &str| ("id", Value::from(id));
    // Running pods hold these two passwords, so new ones would split the install.
    let password = |secret, key| {
        let value = objects.secret_value(secret, key)?;
        Ok(value.map(|it| vec![id("none"), ("result", it.into())]))
    };
    let is_first_key = |it: &Instance| it.module == resource.module && it.name == KEY_GENERATORS[0];
    // A credential must not be recorded in a label's place: that state is to hold no secret.
    let is_new_password = resource.kind == "random_password"
        && !is_label(&resource.attributes)
        && directory.plan.creations.managed().any(is_first_key);
    match (subject(resource, &seen.namespace), resource.name.as_str()) {
        (_, name) if is_new_password && KEY_GENERATORS.contains(&name) => {
            password(SECRET, SIGNING_KEY)
        }
        (_, "redis") if is_new_password => password("argocd-redis", "auth"),
        // The other releases upgrade what they find. This one's values stay as they are recorded,
        // and the chart accepts only those of the first install when its path changes.
        (Subject::Release(name), "bootstrap") => {
            let release = objects.releases()?.remove(name);
            let values = release.and_then(|it| Some(it.last_deployed()?.record()?.config));
            Ok(values.map(|it| vec![id(name), ("values", json!([it.to_string()]))]))
        }
        (Subject::Object(kind @ ("Namespace" | "Secret" | "ConfigMap"), name), _) => {
            let live = directory.object(objects, kind, name)?;
            let live = live.filter(|it| terraform_made(*it));
            let path = format!("{}/{name}", seen.namespace);
            Ok(live.map(|live| match kind {
                // The uid identifies the cluster, and may be all in the state that does.
                "Namespace" => {
                    let mut metadata = resource.attributes["metadata"].clone();
                    metadata[0]["uid"] = live.uid().into();
                    vec![id(name), ("metadata", metadata)]
                }
                _ => vec![id(&path)],
            }))
        }
        _ => Ok(None),
    }
}

/// Every state writes under the same field manager, so an object's age has to tell whose it is.
/// The killed apply began after the last finished handover, or else just before `argocd-secret`.
fn start_of_last_apply(seen: &Seen) -> Known<i64> {
    let (releases, secret) = (seen.objects.releases()?, seen.objects.secret(SECRET)?);
    let verdict = releases.get(VERDICT).and_then(|it| it.last_deployed());
    let first = secret.and_then(|it| Some(it.created()? - GRACE));
    Ok((verdict.map_or(first, |it| it.secret.created())).unwrap_or(i64::MAX))
}

/// Whether an object is from the first minutes of a local run that was killed, while nothing runs
/// in the namespace. That run wrote its lock file when it began.
fn is_killed_runs_first(seen: &Seen, made: Option<i64>) -> Known<bool> {
    let Lock::Abandoned { file, .. } = &seen.directory()?.lock else {
        return Ok(false);
    };
    let began = file.metadata().map_or(0, |it| it.mtime());
    Ok(
        made.is_some_and(|made| (-GRACE..10 * 60).contains(&(made - began)))
            && seen.objects.secret(SECRET)?.is_none()
            && seen.objects.workloads.as_ref()?.is_empty(),
    )
}

/// Whether the object holds each value that the plan knows.
fn has_planned_data(seen: &Seen, resource: &Instance, kind: &str, name: &str) -> Known<bool> {
    let data = resource.attributes["data"].as_object();
    for (key, value) in data.into_iter().flatten() {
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
