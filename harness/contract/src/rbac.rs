//! The lines of an RBAC policy, read as Argo CD reads them.

use k8s_openapi::api::core::v1::ConfigMap;

use crate::object::Data;

/// The rules in `argocd-rbac-cm`, each after its key and line number.
pub fn lines(settings: &ConfigMap) -> impl Iterator<Item = (&str, usize, &str)> {
    let is_policy = |key: &str| key.starts_with("policy.") && key.ends_with(".csv");
    let policies = settings.texts().filter(move |(key, _)| is_policy(key));
    policies
        .flat_map(|(key, text)| (text.lines().zip(1..)).map(move |(it, at)| (key, at, it.trim())))
        .filter(|(.., line)| !line.is_empty() && !line.starts_with('#'))
}

/// A rule's fields: `p, subject, resource, action, object, effect` or `g, subject, role`.
/// An error says what is wrong with the line.
pub fn parse(line: &str) -> Result<Vec<String>, String> {
    if line.starts_with('\u{feff}') {
        return Err("starts with a byte order mark".into());
    }
    let fields = split(line).ok_or("has a stray quote")?;
    match (fields[0].as_str(), fields.len()) {
        ("g", 3) | ("p", 6) => Ok(fields),
        ("g", count) => Err(format!("has {count} fields and needs 3")),
        ("p", count) => Err(format!("has {count} fields and needs 6")),
        _ => Err("must start with \"p,\" or \"g,\"".into()),
    }
}

/// Splits a line as Go reads CSV. The `csv` crate would accept the quotes that Go refuses.
fn split(mut rest: &str) -> Option<Vec<String>> {
    let mut fields = Vec::new();
    loop {
        rest = rest.trim_start();
        let (bare, after) = rest.split_at(rest.find([',', '"']).unwrap_or(rest.len()));
        let mut field = bare.to_owned();
        rest = after;
        // A doubled quote ends one quoted part and starts the next.
        while let Some(quoted) = rest.strip_prefix('"').filter(|_| bare.is_empty()) {
            let (part, after) = quoted.split_once('"')?;
            field += part;
            field.extend(after.starts_with('"').then_some('"'));
            rest = after;
        }
        fields.push(field);
        if rest.is_empty() {
            return Some(fields);
        }
        rest = rest.strip_prefix(',')?;
    }
}
