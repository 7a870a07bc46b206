//! The secrets in the namespace's Secrets and in the Application, by the contract's rules.

use argocd_stack_contract::application::ApplicationSet;
use argocd_stack_contract::{secrets, text};
use serde::Serialize;

use super::settings::is_reference;
use crate::prelude::*;

/// Each secret with its place. Helm's records, and the URLs and names in Secrets, are left out.
pub fn in_secrets(secrets: &[Secret]) -> Vec<(String, String)> {
    let mut found = Vec::new();
    for secret in secrets.iter().filter(|it| it.label("owner") != "helm") {
        for (key, value) in secret.texts().filter(|(_, value)| !is_reference(value)) {
            // Redis's Secret calls its password `auth`.
            let name = if key == "auth" { "password" } else { key };
            // A password may start with `$`, which in chart values starts a reference.
            let values = visit(json!({ name: value.trim().trim_start_matches('$') }), &[]);
            let place = format!("{key} of Secret {}", secret.name());
            found.extend(values.into_iter().map(|(_, value)| (place.clone(), value)));
        }
    }
    found
}

/// Each secret that the user put into an Application, with its path. Copies of `known` count.
pub fn in_application(application: &Application, known: &[&str]) -> Vec<(String, String)> {
    let mut given = json!(application.spec);
    given["metadata"] = json!(application.metadata);
    let sources = given["sources"].as_array().map_or(0, Vec::len);
    let sources = (0..sources).map(|index| format!("/sources/{index}"));
    for source in sources.chain(["/source".into()]) {
        if let Some(values) = given.pointer_mut(&format!("{source}/helm/values"))
            && let Some(parsed @ Value::Object(_)) = values.as_str().map(text::yaml)
        {
            *values = parsed;
        }
    }
    let mut found = visit(given, known);
    // A comment in the values is lost when they are parsed.
    let in_comment = known.iter().find(|it| shows(&application.spec, it));
    let hidden = in_comment.filter(|_| found.is_empty());
    found.extend(hidden.map(|it| ("source.helm.values".into(), it.to_string())));
    found
}

/// Each secret in an ApplicationSet's generators and template, with its path.
pub fn in_set(set: &ApplicationSet) -> Vec<(String, String)> {
    let template = serde_json::from_value(set.spec["template"].clone()).unwrap_or_default();
    [visit(set.spec.clone(), &[]), in_application(&template, &[])].concat()
}

/// Whether this part of an object holds the secret anywhere. Quotes, escapes, line breaks and
/// indentation are left out of the comparison, since YAML or JSON inside a text changes those.
pub fn shows(part: &impl Serialize, secret: &str) -> bool {
    let bare = |it: Value| {
        it.to_string()
            .replace("\\n", "")
            .replace(['\\', '"', '\'', ' '], "")
    };
    bare(json!(part)).contains(&bare(json!(secret)))
}

fn visit(mut values: Value, known: &[&str]) -> Vec<(String, String)> {
    let mut found = Vec::new();
    secrets::visit_knowing(&mut values, known, &mut |path, value| {
        let text = value.as_str().map_or(value.to_string(), String::from);
        found.push((path.into(), text));
    });
    found
}
