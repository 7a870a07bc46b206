//! References to Secrets that lead nowhere. Argo CD only logs them, and uses the text as it is.

use argocd_stack_contract::text::strings;

use super::prelude::*;
use crate::seen::settings::is_reference;

pub(super) const CHECKS: &[Check] = &[
    Check::error("secret-reference", |seen| {
        combine([in_settings, in_webhooks, in_workloads].map(|it| it(&seen.objects)))
    })
    .expects("every reference to a Secret resolves")
    .remedy("Create the key, or correct the reference. `$name:key` needs the label app.kubernetes.io/part-of=argocd on that Secret."),
];

fn in_settings(objects: &Objects) -> Faults {
    let settings = objects.config_map(SETTINGS)?.into_iter();
    let settings = settings.flat_map(Data::texts).filter(|(key, _)| {
        ["oidc.config", "dex.config"].contains(key) || key.starts_with("extension.config")
    });
    combine(settings.map(|(key, text)| {
        let value = yaml_serde::from_str(text.trim_start_matches('\u{feff}'));
        let value = value.map_err(|_| Gap::Unknown(format!("{key} in argocd-cm is not YAML")))?;
        let mut texts = strings(&value, key);
        // Dex reads $NAME from its environment.
        texts.retain(|(_, text)| key != "dex.config" || *text != text.to_uppercase());
        combine(texts.iter().map(|(at, text)| dangling(objects, at, text)))
    }))
}

fn in_webhooks(objects: &Objects) -> Faults {
    let texts = objects.secret(SECRET)?.into_iter().flat_map(Data::texts);
    let webhooks = texts.filter(|(key, _)| key.starts_with("webhook."));
    let references = webhooks.filter(|(_, text)| is_reference(text) && text.contains(':'));
    combine(references.map(|(key, text)| dangling(objects, key, text)))
}

fn dangling(objects: &Objects, place: &str, text: &str) -> Faults {
    let resolved = text.strip_prefix('$').map(|it| objects.resolve(it));
    let why = resolved.transpose()?.and_then(Result::err);
    // What does not look like a key may be a password that starts with a dollar.
    let shown = Some(text).filter(|it| is_reference(it));
    faults(why.map(|why| format!("{place} is {}, but {why}", shown.unwrap_or("a $reference"))))
}

/// A running pod hides these faults until it is replaced.
fn in_workloads(objects: &Objects) -> Faults {
    let mut evidence = Vec::new();
    for workload in objects.own_workloads()? {
        let containers = workload.template.containers.iter();
        let variables = containers.flat_map(|container| &container.env).flatten();
        for at in variables.filter_map(|it| it.value_from.as_ref()?.secret_key_ref.as_ref()) {
            let (title, name, key) = (workload.title(), &at.name, &at.key);
            let value = objects.secret(name)?.and_then(|secret| secret.bytes(key));
            if value.is_none() && at.optional != Some(true) {
                evidence.push(format!(
                    "{title} needs key {key} of Secret {name}, which is missing"
                ));
            }
        }
    }
    faults(evidence)
}
