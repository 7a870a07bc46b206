//! The secrets in the namespace's Secrets and in the Application, by the contract's rules.

use argocd_stack_contract::application::{Application, Source};
use argocd_stack_contract::names::OFFICIAL_CHART;
use argocd_stack_contract::object::{Data, Object};
use argocd_stack_contract::{secrets, text};
use k8s_openapi::api::core::v1::Secret;
use serde::Serialize;
use serde_json::{Value, json};

use super::settings::is_reference;

/// Each secret with its place. Secrets also hold URLs, names and lists of ids, which are left out.
pub fn in_secrets(secrets: &[Secret]) -> Vec<(String, String)> {
    let mut found = Vec::new();
    for secret in secrets {
        for (key, value) in secret.texts().filter(|(_, value)| !is_reference(value)) {
            // Redis's Secret calls its password `auth`.
            let name = if key == "auth" { "password" } else { key };
            // A password may start with `$`, which in chart values starts a reference.
            let values = visit(json!({ name: value.trim().trim_start_matches('$') }));
            let place = format!("{key} of Secret {}", secret.name());
            found.extend(values.into_iter().map(|(_, value)| (place.clone(), value)));
        }
    }
    found
}

/// Each secret in the Helm values and parameters of an Application's source, with its path.
pub fn in_source(application: &Application) -> Vec<(String, String)> {
    let source = &application.spec.source;
    let parameters = source
        .helm
        .as_ref()
        .and_then(|it| it.other.get("parameters"));
    let values = [
        chart_values(source),
        json!({ "source.helm.parameters": parameters }),
    ];
    values.into_iter().flat_map(visit).collect()
}

/// Argo CD's Helm values in a source, without the key that a wrapper chart has them under.
pub fn chart_values(source: &Source) -> Value {
    let helm = source.helm.clone().unwrap_or_default();
    let text = helm.values.unwrap_or_default();
    let mut values = (helm.other.get("valuesObject").cloned()).unwrap_or_else(|| text::yaml(&text));
    if let Some(fields) = values.as_object_mut()
        && let Some(Value::Object(inner)) = fields.remove(OFFICIAL_CHART)
    {
        fields.extend(inner);
    }
    values
}

/// Whether this part of an object holds the secret anywhere, as it is or escaped as in JSON.
pub fn shows(part: &impl Serialize, secret: &str) -> bool {
    let escape = |text: &str| {
        let quoted = json!(text).to_string();
        quoted[1..quoted.len() - 1].to_owned()
    };
    let (text, once) = (json!(part).to_string(), escape(secret));
    text.contains(&once) || text.contains(&escape(&once))
}

fn visit(mut values: Value) -> Vec<(String, String)> {
    let mut found = Vec::new();
    secrets::visit(&mut values, &mut |path, value| {
        let text = value.as_str().map_or(value.to_string(), String::from);
        found.push((path.into(), text));
    });
    found
}
