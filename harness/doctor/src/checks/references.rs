//! References to Secrets that lead nowhere. Argo CD only logs them, and uses the text as it is.

use crate::check::{Check, Fault, Faults, Needs};
use crate::json::{Json, parse_yaml};
use crate::report::Severity;
use crate::seen::Seen;
use crate::seen::settings::is_reference;
use crate::seen::workloads::title;

pub(super) const CHECKS: &[Check] = &[Check {
    id: "secret-reference",
    expects: "every reference to a Secret resolves",
    severity: Severity::Error,
    needs: Needs::Install,
    probe: |seen| {
        Ok(in_settings(seen)?
            .into_iter()
            .chain(in_workloads(seen)?)
            .collect())
    },
    remedy: "Create the key, or correct the reference. `$name:key` needs the label app.kubernetes.io/part-of=argocd on that Secret.",
}];

fn in_settings(seen: &Seen) -> Faults {
    let mut references = Vec::new();
    for (key, text) in seen.data("argocd-cm")?.entries() {
        if key == "oidc.config" || key == "dex.config" || key.starts_with("extension.config") {
            let settings = parse_yaml(text.text());
            let strings = settings.strings(key).into_iter();
            // Dex reads $NAME from its environment.
            let strings =
                strings.filter(|(_, text)| key != "dex.config" || *text != text.to_uppercase());
            references.extend(strings.map(|(path, text)| (path, text.to_owned())));
        }
    }
    if let Some(secret) = seen.secret("argocd-secret")? {
        let keys = secret["data"]
            .entries()
            .filter(|(key, _)| key.starts_with("webhook."));
        let values = keys.filter_map(|(key, _)| Some((key.clone(), secret.decoded(key)?)));
        references.extend(values.filter(|(_, text)| is_reference(text) && text.contains(':')));
    }
    let mut faults = Vec::new();
    for (path, text) in references {
        let Some(reference) = text.strip_prefix('$') else {
            continue;
        };
        if let Err(why) = seen.resolve(reference)? {
            // What does not look like a key may be a password that starts with a dollar.
            let shown = if is_reference(&text) {
                &text
            } else {
                "a $reference"
            };
            faults.push(Fault::new(format!("{path} is {shown}, but {why}")));
        }
    }
    Ok(faults)
}

/// A running pod hides these until it is replaced.
fn in_workloads(seen: &Seen) -> Faults {
    let mut faults = Vec::new();
    for workload in seen.own_workloads()? {
        let containers = workload["spec"]["template"]["spec"]["containers"].items();
        for variable in containers
            .iter()
            .flat_map(|container| container["env"].items())
        {
            let at = &variable["valueFrom"]["secretKeyRef"];
            let (name, key) = (at["name"].text(), at["key"].text());
            if at.is_object()
                && at["optional"] != true
                && seen
                    .secret(name)?
                    .is_none_or(|secret| secret["data"][key].is_null())
            {
                faults.push(Fault::new(format!(
                    "{} needs key {key} of Secret {name}, which is missing",
                    title(workload)
                )));
            }
        }
    }
    Ok(faults)
}
