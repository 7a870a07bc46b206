//! Checks that the final plan keeps what an adoption promises to keep.

use argocd_stack_contract::resources::is_generator;
use argocd_stack_guard::{Danger, Policy, check};
use argocd_stack_terraform::{identity::manifest, plan::Change};

use crate::calls::Role;
use crate::live::{LABEL_KEY, Live, TRACKING_METHOD};
use crate::mode::Mode;
use crate::plan::{Import, KEY_WRITER, Plan, unreadable};
use crate::prelude::*;

/// Fails if the plan is not safe. Returns notes on what else it destroys or has pruned.
pub fn loses_nothing(
    plan: &Plan,
    live: &Live,
    mode: Mode,
    imports: &[Import],
) -> Result<Vec<String>> {
    let resource = |address: &str| plan.plan.managed().find(|it| it.address == address);
    let (mut faults, mut others, mut notes) = (Vec::new(), Vec::new(), Vec::new());
    for Import { to, .. } in imports {
        if resource(to).is_none_or(|it| it.change.importing.is_none()) {
            faults.push(format!("It does not import {to}."));
        }
    }
    let report = check(&plan.json[..], &Policy::default()).map_err(unreadable)?;
    for finding in report.findings.iter().filter(|it| it.verdict.blocks()) {
        let (address, explanation) = (finding.address.as_str(), &finding.explanation);
        let is_in_modules = plan.calls.locate(address).is_some();
        // A resource of the user's may stand for the very object that a module imports.
        let id = resource(address).and_then(object_id).unwrap_or_default();
        let is_imported = id.contains('/') && imports.iter().any(|it| it.id == id);
        let generates = resource(address).is_some_and(|it| is_generator(&it.kind));
        match finding.danger {
            // The passwords become labels or the reverse, and the cluster's credentials stay in use.
            _ if is_in_modules && generates && mode.changes => {}
            // The guard compares the version with the state's. Below, the running one counts.
            Danger::ArgocdVersion => {}
            // The handover is meant to prune what the modules replace, such as the old plugin.
            Danger::Prune => notes.push(format!("{address}: {explanation}")),
            _ if is_in_modules => faults.push(format!(
                "{address}: {explanation} Give the inputs that the install was made with."
            )),
            Danger::Deletion | Danger::Replacement if !is_imported => others.push(address),
            _ => faults.push(format!(
                "{address}: {explanation} Keep its block as it was, or drop it from the state with `state rm`, which destroys nothing."
            )),
        }
    }
    let written = plan.change(Role::Bootstrap, KEY_WRITER);
    if let (Some(written), Some(key)) = (written, live.secret.text(SIGNING_KEY))
        && written.after["data"][SIGNING_KEY] != key
    {
        faults.push("It replaces the signing key, which ends every token. Leave the input server_secretkey out, or give the running key.".into());
    }
    faults.extend(mode.faults(plan, live));
    if plan.calls.name(Role::Final).is_some() {
        faults.extend(value_faults(plan, live)?);
    }
    if !faults.is_empty() {
        return Err(AdoptError::UnsafePlan(faults));
    }
    let others = Some(others.join(", ")).filter(|list| !list.is_empty());
    notes.extend(others.map(|list| format!("Outside the modules, the plan destroys: {list}.")));
    Ok(notes)
}

/// The id by which a resource's object would be imported, such as `argocd/argocd-secret`.
fn object_id(Change { kind, change, .. }: &Change) -> Option<String> {
    let text = |value: &Value| value.as_str().map(String::from);
    match manifest(kind, &change.before) {
        Some((_, it)) => Some(text(&it["namespace"])? + "/" + &text(&it["name"])?),
        None => text(&change.before["id"]),
    }
}

fn value_faults(plan: &Plan, live: &Live) -> Result<Vec<String>> {
    let (values, mut faults) = (plan.values()?, Vec::new());
    if !live.keeps_version(&values, &plan.revision()) {
        faults.push(format!(
            "It runs another Argo CD than {}. Take global.image.tag and server.image.tag out of helm_values and set the running version; upgrade in a later apply.",
            live.tag
        ));
    }
    let method = live.default_tracking_method();
    for (key, default, running) in [
        (TRACKING_METHOD, method, live.tracking_method()),
        (LABEL_KEY, TRACKING_LABEL, live.label_key()),
    ] {
        let planned = values["configs"]["cm"][key].as_str().unwrap_or(default);
        if planned != running {
            faults.push(format!("It changes {key} from {running:?} to {planned:?}, and so which objects each Application owns. Give the running value in helm_values, and change it in a later apply."));
        }
    }
    Ok(faults)
}
