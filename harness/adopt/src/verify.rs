//! Holds the final plan to what an adoption promises.

use super::blocks::Import;
use super::calls::{Calls, Role};
use super::error::{AdoptError, Result};
use super::live::{LABEL_KEY, Live, Origin, TRACKING_METHOD, default_tracking_method};
use super::plan::{self, Plan};

pub fn plan_loses_nothing(
    plan: &Plan,
    calls: &Calls,
    live: &Live,
    imports: &[Import],
) -> Result<()> {
    let mut faults = Vec::new();
    for Import { to, .. } in imports {
        if !(plan.changes())
            .any(|(address, _, change)| address == to && change["importing"].is_object())
        {
            faults.push(format!("It does not import {to}."));
        }
    }
    for (address, kind, change) in plan.changes() {
        // A `_data` resource is replaced to write its keys again.
        let is_rewritten = kind.ends_with("_data") && change["actions"][1].is_string();
        if calls.locate(address).is_some()
            && plan::deletes(change)
            && !plan::is_bookkeeping(kind)
            && !is_rewritten
        {
            faults.push(format!(
                "It destroys {address}. Give the inputs that the install was made with."
            ));
        }
    }
    faults.extend(credential_faults(plan, calls, live));
    faults.extend(value_faults(plan, calls, live));
    if faults.is_empty() {
        Ok(())
    } else {
        Err(AdoptError::UnsafePlan(faults))
    }
}

fn credential_faults(plan: &Plan, calls: &Calls, live: &Live) -> Option<String> {
    let secret = plan.change(calls, Role::Bootstrap, "kubernetes_secret_v1.argocd")?;
    if secret["after"]["metadata"][0]["namespace"] != live.namespace {
        return Some(format!(
            "The bootstrap's namespace is not {0:?}. Set namespace = {0:?} in both modules, or name the other with -n.",
            live.namespace
        ));
    }
    if secret["before"]["metadata"][0]["uid"] != live.secret_uid {
        return Some("Terraform's providers reach another cluster than adopt does. Choose theirs with --kubeconfig or --context.".into());
    }
    let written = plan.change(calls, Role::Bootstrap, "kubernetes_secret_v1_data.argocd")?;
    let key = live.secret.get("server.secretkey")?;
    (written["after"]["data"]["server.secretkey"] != *key).then(|| {
        "It replaces the signing key, which ends every token. Leave the bootstrap's server_secretkey out, or give the running key.".into()
    })
}

fn value_faults(plan: &Plan, calls: &Calls, live: &Live) -> Vec<String> {
    let Some(values) = plan.values(calls) else {
        return Vec::new();
    };
    let mut faults = Vec::new();
    if values["global"]["image"]["tag"]
        .as_str()
        .is_some_and(|tag| tag.split('@').next() != Some(&live.tag))
    {
        faults.push(format!(
            "It runs another Argo CD than {}. Take global.image.tag out of helm_values and set the running version; upgrade in a later apply.",
            live.tag
        ));
    }
    let cm = &values["configs"]["cm"];
    let method = cm[TRACKING_METHOD]
        .as_str()
        .unwrap_or(default_tracking_method(&live.version));
    let label_key = cm[LABEL_KEY]
        .as_str()
        .unwrap_or("argocd.argoproj.io/instance");
    for (key, planned, running) in [
        (TRACKING_METHOD, method, live.tracking_method()),
        (LABEL_KEY, label_key, live.label_key()),
    ] {
        if planned != running && live.origin != Origin::ThisModule {
            faults.push(format!("It changes {key} from {running:?} to {planned:?}, and so which objects each Application owns. Change that in a later apply."));
        }
    }
    faults
}
