//! What the apply will change or leave behind, for the user to judge. No note quotes a setting's value.

use serde_json::{Map, Value};

use super::calls::{Calls, Role};
use super::carry::{self, SECTIONS};
use super::live::{Live, NAME, Origin};
use super::plan::{self, Plan};
use super::state::Forgotten;
use argocd_stack_terraform::Engine;

pub fn about(plan: &Plan, calls: &Calls, live: &Live) -> Vec<String> {
    let mut notes = Vec::new();
    let mut list = |lead: &str, items: Vec<String>| {
        if !items.is_empty() {
            notes.push(format!("{lead}: {}.", items.join(", ")));
        }
    };
    let destroyed = plan.changes().filter(|(address, kind, change)| {
        calls.locate(address).is_none() && plan::deletes(change) && !plan::is_bookkeeping(kind)
    });
    list(
        "Outside the two modules, the plan destroys",
        destroyed.map(|change| change.0.into()).collect(),
    );
    let Some(call) = calls.name(Role::Final) else {
        notes.push("This configuration has only the bootstrap. After its apply, run adopt where the final module is.".into());
        return notes;
    };

    let values = plan.values(calls);
    if let Some(values) = &values {
        if live.origin == Origin::ThisModule {
            let sections = values.as_object().into_iter().flatten();
            let differing =
                sections.filter(|(key, section)| live.application_values[key] != **section);
            list(
                "The apply changes the install, as the inputs differ from it in these chart values",
                differing.map(|(key, _)| key.clone()).collect(),
            );
        } else {
            list(
                "The apply changes or removes these settings",
                changed_settings(values, live),
            );
        }
    }
    if live.origin == Origin::Helm {
        let unused = |name: &str, key: &str| {
            live.deployments.contains_key(name)
                && values
                    .as_ref()
                    .is_some_and(|values| values[key]["enabled"] != true)
        };
        let left = [
            ("argocd-dex-server", "dex"),
            ("argocd-redis-ha-haproxy", "redis-ha"),
        ]
        .into_iter();
        let left = left
            .filter(|(name, key)| unused(name, key))
            .map(|(_, key)| key.into());
        list(
            "After the apply, delete the objects of these unused parts of the chart",
            left.collect(),
        );
    }
    if values.is_none() {
        notes.push(format!("The chart values of module {call:?} are unknown until apply, so they could not be compared with the running settings."));
    }
    if live.origin == Origin::OldModule {
        notes.push("Whoever could read the old Application has seen the signing key. Consider server_secretkey_rotation in a later apply.".into());
    }
    if live.origin != Origin::ThisModule {
        if live.setting("argocd-cm", "accounts.pipeline").is_none() {
            notes.push("The apply adds the account pipeline, as an admin.".into());
        }
        if live.release_values.is_some() {
            notes.push(format!(
                "Never upgrade or uninstall the Helm release {NAME} again. Its records hold the old values, secrets included; after the apply, drop them with `kubectl -n {} delete secret -l owner=helm,name={NAME}`.",
                live.namespace
            ));
        }
    }
    notes
}

/// Helm's provider does not mark a release's values as sensitive.
pub fn about_printing(engine: Engine, forgotten: &[Forgotten]) -> Option<String> {
    let release = forgotten
        .iter()
        .find(|old| old.address.contains("helm_release."))?;
    (engine == Engine::OpenTofu).then(|| format!(
        "OpenTofu prints what it forgets, and so the old release's values, secrets included. To keep them out of the output, first run `tofu state rm '{}'`.",
        release.address
    ))
}

fn changed_settings(values: &Value, live: &Live) -> Vec<String> {
    // The module moves an inline client secret, and writes the rest again.
    let yaml = |text: &str| {
        let mut fields: Map<String, Value> = yaml_serde::from_str(text).ok()?;
        fields.remove("clientSecret");
        Some(fields)
    };
    let mut changed = Vec::new();
    for (config_map, section) in SECTIONS {
        for (key, value) in carry::effective(live, config_map) {
            let planned = &values["configs"][section][&key];
            let is_kept = carry::same(planned, &value)
                || planned
                    .as_str()
                    .and_then(yaml)
                    .is_some_and(|parsed| Some(parsed) == yaml(&value))
                || (planned.is_null() && (value.is_empty() || carry::is_derived(&key, &value)));
            if !is_kept {
                changed.push(format!("{key} in {config_map}"));
            }
        }
    }
    changed
}
