//! What is a secret.

use serde_json::Value;

/// All text below these becomes a Secret's content, but for the fields in `PUBLIC_FIELDS`.
const SECRET_SECTIONS: [&str; 5] = [
    "configs.secret.",
    "configs.repositories.",
    "configs.credentialTemplates.",
    "configs.clusterCredentials.",
    "notifications.secret.items.",
];
const PUBLIC_FIELDS: [&str; 6] = ["url", "type", "name", "project", "server", "namespaces"];
const SECRET_ENDINGS: [&str; 8] = [
    "password",
    "token",
    "secret",
    "apikey",
    "privatekey",
    "accesskey",
    "secretkey",
    "bindpw",
];

/// Calls `found` with the dotted path and the value of each secret in these chart values.
pub fn visit(values: &mut Value, found: &mut dyn FnMut(&str, &mut Value)) {
    walk(values, "", "", false, found);
}

fn walk(
    value: &mut Value,
    path: &str,
    key: &str,
    in_secret: bool,
    found: &mut dyn FnMut(&str, &mut Value),
) {
    let in_section = SECRET_SECTIONS
        .iter()
        .any(|section| path.starts_with(section));
    match value {
        Value::Object(members) => {
            let is_secret = members.get("kind").is_some_and(|kind| kind == "Secret");
            // An entry of env is known by its name.
            let variable = members
                .get("name")
                .and_then(Value::as_str)
                .map(String::from);
            for (key, member) in members {
                let path = if path.is_empty() {
                    key.clone()
                } else {
                    format!("{path}.{key}")
                };
                let in_secret = in_secret || (is_secret && (key == "data" || key == "stringData"));
                let key = variable
                    .as_deref()
                    .filter(|_| key == "value")
                    .unwrap_or(key);
                walk(member, &path, key, in_secret, found);
            }
        }
        Value::Array(items) => {
            for (index, item) in items.iter_mut().enumerate() {
                walk(item, &format!("{path}[{index}]"), "", in_secret, found);
            }
        }
        Value::String(_) | Value::Number(_) => {
            let text = value
                .as_str()
                .map_or_else(|| value.to_string(), String::from);
            let is_public = PUBLIC_FIELDS.contains(&key) && !path.starts_with("configs.secret.")
                || path.contains(".labels.")
                || path.contains(".annotations.");
            let is_secret = in_secret
                || (in_section && !is_public)
                || path.ends_with(".certificateSecret.key")
                || is_secret_field(key, &text)
                || holds_secret(&text);
            if is_secret && !text.is_empty() {
                found(path, value);
            }
        }
        _ => {}
    }
}

/// `$name` refers to a Secret, as do keys such as `existingSecret`.
pub fn is_secret_field(key: &str, text: &str) -> bool {
    let word = key.to_lowercase().replace(['_', '-', '"', '\''], "");
    let names_a_secret = ["existing", "pullsecret", "tlssecret", "/"]
        .iter()
        .any(|part| word.contains(part));
    SECRET_ENDINGS.iter().any(|ending| word.ends_with(ending))
        && !names_a_secret
        && !text.starts_with(['$', '{'])
        && !["", "true", "false"].contains(&text)
}

/// A private key, a URL with a password, or YAML, JSON or a flag with a secret field.
fn holds_secret(text: &str) -> bool {
    let url_has_password = text.split("://").skip(1).any(|rest| {
        let authority = rest.split(['/', ' ', '\n']).next().unwrap_or_default();
        authority
            .rsplit_once('@')
            .is_some_and(|(user, _)| user.contains(':'))
    });
    let has_secret_field = text.split(['\n', ',']).any(|line| {
        let is_flag = line.starts_with("--");
        let field = line.split_once(if is_flag { '=' } else { ':' });
        field.is_some_and(|(key, rest)| {
            let key = key.trim_start_matches([' ', '-', '{']);
            !key.contains(' ') && is_secret_field(key, rest.trim_matches([' ', '"', '\'', '\r']))
        })
    });
    let is_manifest = text.lines().any(|line| line.trim_end() == "kind: Secret");
    text.contains("PRIVATE KEY") || url_has_password || has_secret_field || is_manifest
}
