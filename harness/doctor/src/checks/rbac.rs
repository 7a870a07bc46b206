//! The RBAC policy, read as Argo CD reads it.

use crate::check::{Check, Faults, Needs, faults};
use crate::json::Json;
use crate::report::Severity;
use crate::seen::{Seen, Sight};

pub(super) const CHECKS: &[Check] = &[Check {
    id: "rbac-malformed",
    expects: "Argo CD can read its RBAC policy",
    severity: Severity::Error,
    needs: Needs::Install,
    probe: malformed,
    remedy: "Correct it in argocd-rbac-cm and in the input rbac. A line that Argo CD cannot read fails every permission check, and ends the server at its next start.",
}];

fn malformed(seen: &Seen) -> Faults {
    let ineffective = lines(seen)?.into_iter().filter_map(|(place, line)| {
        let effect = fields(line)
            .filter(|fields| fields.len() == 6 && fields[0] == "p")?
            .pop()?;
        let is_known = effect == "allow" || effect == "deny";
        (!is_known).then(|| {
            format!("{place}: `{line}` does nothing, since its effect is not allow or deny")
        })
    });
    faults(fatal_faults(seen)?.into_iter().chain(ineffective))
}

/// Those that keep a server from starting.
pub(super) fn fatal_faults(seen: &Seen) -> Sight<Vec<String>> {
    let faulty = lines(seen)?.into_iter();
    let faulty = faulty
        .filter_map(|(place, line)| Some(format!("{place}: `{line}` {}", syntax_fault(line)?)));
    let mut found: Vec<String> = faulty.collect();
    let scopes = seen.data("argocd-rbac-cm")?["scopes"].text();
    if !scopes.trim().is_empty() && yaml_serde::from_str::<Option<Vec<String>>>(scopes).is_err() {
        found.push(format!(
            "scopes is {scopes:?}, not a list such as [groups, email]"
        ));
    }
    Ok(found)
}

fn lines(seen: &Seen) -> Sight<Vec<(String, &str)>> {
    let policies = seen.data("argocd-rbac-cm")?.entries();
    let policies = policies.filter(|(key, _)| key.starts_with("policy.") && key.ends_with(".csv"));
    let lines = policies.flat_map(|(key, policy)| {
        let lines = policy.text().split('\n').map(str::trim).zip(1..);
        lines.map(move |(line, number): (_, u32)| (format!("{key}, line {number}"), line))
    });
    Ok(lines
        .filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
        .collect())
}

fn syntax_fault(line: &str) -> Option<String> {
    if line.starts_with('\u{feff}') {
        return Some("starts with a byte order mark".into());
    }
    let Some(fields) = fields(line) else {
        return Some("has a stray quote".into());
    };
    match (fields[0].as_str(), fields.len()) {
        ("g", 3) | ("p", 6) => None,
        ("g", count) => Some(format!("has {count} fields and needs 3")),
        ("p", count) => Some(format!("has {count} fields and needs 6")),
        _ => Some("must start with \"p,\" or \"g,\"".into()),
    }
}

/// One record as Go reads CSV. The `csv` crate would accept the quotes that Go refuses.
fn fields(mut rest: &str) -> Option<Vec<String>> {
    let mut fields = Vec::new();
    loop {
        rest = rest.trim_start();
        let mut field = String::new();
        if rest.starts_with('"') {
            // A doubled quote ends one quoted part and starts the next.
            while let Some(quoted) = rest.strip_prefix('"') {
                let (part, after) = quoted.split_once('"')?;
                field += part;
                field.extend(after.starts_with('"').then_some('"'));
                rest = after;
            }
        } else {
            let (bare, after) = rest.split_at(rest.find([',', '"']).unwrap_or(rest.len()));
            (field, rest) = (bare.into(), after);
        }
        fields.push(field);
        if rest.is_empty() {
            return Some(fields);
        }
        rest = rest.strip_prefix(',')?;
    }
}
