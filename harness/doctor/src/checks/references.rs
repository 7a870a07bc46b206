//! References to Secrets that lead nowhere. Argo CD only logs them, and uses the text as it is.

use std::collections::BTreeSet;

use argocd_stack_contract::text::strings;
use argocd_stack_contract::wanted::Named;

use super::prelude::*;
use crate::seen::settings::is_reference;

pub(super) const CHECKS: &[Check] = &[
    Check::error("secret-reference", |seen| {
        combine([in_inputs, in_settings, in_webhooks, in_workloads].map(|it| it(&seen.objects)))
    })
    .expects("every reference to a Secret resolves")
    .remedy("Create the key, or correct the reference. `$name:key` needs the label app.kubernetes.io/part-of=argocd on that Secret."),
];

/// The Secrets that the modules' inputs name. The other parts leave these keys out.
fn in_inputs(objects: &Objects) -> Faults {
    let mut faults = Vec::new();
    for named in all_named(objects)? {
        if let Some((fault, needs)) = named_fault(objects, &named)? {
            let Named { input, name, .. } = named;
            let evidence = format!("{input} names the Secret {name}, which {fault}");
            let remedy = format!(
                "Give the Secret {name} in Argo CD's namespace {needs}, or correct that input and apply."
            );
            faults.push(Fault::new(evidence).remedy(remedy));
        }
    }
    Ok(faults)
}

fn all_named(objects: &Objects) -> Known<BTreeSet<Named>> {
    let releases = objects.wanted()?.into_iter();
    Ok(releases.flat_map(|(_, wanted)| wanted.named).collect())
}

fn is_named(objects: &Objects, name: &str, key: &str) -> bool {
    let all = all_named(objects).unwrap_or_default();
    all.iter().any(|it| it.name == name && it.key == key)
}

/// What is wrong with a named Secret, if anything, and the key and labels that it needs.
pub(super) fn named_fault(objects: &Objects, named: &Named) -> Known<Option<(String, String)>> {
    let secret = objects.secret(&named.name)?;
    let value = secret.and_then(|it| it.bytes(&named.key));
    let key = value
        .is_none_or(<[u8]>::is_empty)
        .then(|| format!("the key {}", named.key));
    let labels = (named.labels.iter())
        .filter(|(label, value)| secret.is_none_or(|it| it.label(label) != *value))
        .map(|(label, value)| format!("the label {label}={value}"));
    let needs = Vec::from_iter(key.into_iter().chain(labels)).join(" and ");
    Ok(match secret {
        None => Some(("does not exist".into(), needs)),
        Some(_) => (!needs.is_empty()).then(|| (format!("lacks {needs}"), needs)),
    })
}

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
    let reference = text.strip_prefix('$').filter(|it| {
        let (name, key) = it.split_once(':').unwrap_or((SECRET, it));
        !is_named(objects, name, key)
    });
    let resolved = reference.map(|it| objects.resolve(it));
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
            if value.is_none() && at.optional != Some(true) && !is_named(objects, name, key) {
                evidence.push(format!(
                    "{title} needs key {key} of Secret {name}, which is missing"
                ));
            }
        }
    }
    faults(evidence)
}
