//! Secrets in Argo CD's own Application, which far more people may read than may read Secrets.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::action::Action;
use crate::check::{Check, Fault, Faults, Needs};
use crate::json::{Json, parse_yaml};
use crate::report::Severity;
use crate::seen::Seen;

pub(super) const CHECKS: &[Check] = &[Check {
    id: "secret-in-application",
    expects: "Argo CD's own Application holds no secret",
    severity: Severity::Warning,
    needs: Needs::Install,
    probe: exposed,
    remedy: "Move them into Secrets, as `argocd-stack adopt` and the module do, and rotate them.",
}];

/// A shorter value turns up in other text by chance.
const SHORTEST_MATCH: usize = 12;

fn exposed(seen: &Seen) -> Faults {
    let Some(application) = seen.application.as_ref()? else {
        return Ok(Vec::new());
    };
    let mut known = seen.credentials();
    known.retain(|(_, value)| value.len() >= SHORTEST_MATCH);
    let name = application.name();

    let mut places = BTreeSet::new();
    for (path, text) in leaves(&application["spec"]) {
        if is_named_as_secret(&path, &text) || known.iter().any(|(_, value)| text.contains(value)) {
            places.insert(path);
        }
    }
    if !places.is_empty() {
        let places = Vec::from_iter(places).join(", ");
        return Ok(vec![Fault::new(format!(
            "Application {name} shows {places}"
        ))]);
    }

    // The history keeps the values of earlier syncs. Only secrets that are still in use matter.
    let (mut syncs, mut secrets) = (Vec::new(), BTreeSet::new());
    for sync in application["status"]["history"].items() {
        let texts = leaves(sync);
        let shown = known
            .iter()
            .filter(|(_, value)| texts.iter().any(|(_, text)| text.contains(value)));
        let shown: Vec<&str> = shown.map(|(place, _)| place.as_str()).collect();
        syncs.extend((!shown.is_empty()).then(|| sync["id"].number()));
        secrets.extend(shown);
    }
    if syncs.is_empty() {
        return Ok(Vec::new());
    }
    let secrets = Vec::from_iter(secrets).join(", ");
    let fault = Fault::new(format!("the history of Application {name} shows {secrets}"));
    let description = format!("Remove syncs {syncs:?} from the history of Application {name}");
    let action = Action::ForgetSyncs {
        application: name.into(),
        syncs,
    };
    Ok(vec![
        fault
            .remedy("Run `argocd-stack recover`, and rotate them.")
            .repair(description, action),
    ])
}

/// Every string, those inside YAML text included. A Helm parameter goes by its name.
fn leaves(value: &Value) -> Vec<(String, String)> {
    fn walk(value: &Value, path: &str, found: &mut Vec<(String, String)>) {
        let mut name = "";
        for (path, text) in value.strings(path) {
            let is_yaml = [".values", "oidc.config", "dex.config"]
                .iter()
                .any(|end| path.ends_with(end));
            match is_yaml.then(|| parse_yaml(text)).filter(Value::is_object) {
                Some(inner) => walk(&inner, &path, found),
                None if path.ends_with("].value") => {
                    found.push((format!("{path}:{name}"), text.into()))
                }
                None => {
                    name = if path.ends_with("].name") { text } else { name };
                    found.push((path, text.into()));
                }
            }
        }
    }
    let mut found = Vec::new();
    walk(value, "", &mut found);
    found
}

fn is_named_as_secret(path: &str, text: &str) -> bool {
    const ENDINGS: [&str; 7] = [
        "password",
        "server.secretkey",
        "clientsecret",
        "privatekey",
        "bearertoken",
        "bindpw",
        "tlsclientcertkey",
    ];
    let path = path.to_lowercase().replace('\\', "");
    let is_named = ENDINGS.iter().any(|ending| path.ends_with(ending))
        || (path.contains("configs.secret.") && path.ends_with("secret"))
        || path.contains("notifications.secret.items.");
    // References, templates and ciphertext stand in for a secret.
    let stands_in = (text.starts_with(['$', '<']) && !text.starts_with("$2"))
        || text.contains("{{")
        || path.contains(".encrypteddata.");
    (is_named && !text.is_empty() && !stands_in) || text.contains("PRIVATE KEY-----")
}
