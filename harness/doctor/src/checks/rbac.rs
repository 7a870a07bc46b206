//! Whether Argo CD can read its RBAC policy.

use argocd_stack_contract::rbac::{lines, parse};

use super::prelude::*;

pub(super) const CHECKS: &[Check] = &[
    Check::error("rbac-malformed", malformed)
        .expects("Argo CD can read its RBAC policy")
        .remedy("Correct it in argocd-rbac-cm and in the input rbac. A line that Argo CD cannot read fails every permission check, and ends the server at its next start."),
];

fn malformed(Seen { objects, .. }: &Seen) -> Faults {
    let ineffective = faulty_lines(objects, |line| {
        let effect = parse(line).ok()?.into_iter().nth(5)?;
        (effect != "allow" && effect != "deny")
            .then(|| "does nothing, since its effect is not allow or deny".into())
    })?;
    faults([fatal_faults(objects)?, ineffective].concat())
}

/// The faults that keep a server from starting.
pub(super) fn fatal_faults(objects: &Objects) -> Known<Vec<String>> {
    let mut evidence = faulty_lines(objects, |line| parse(line).err())?;
    let scopes = objects.setting(RBAC, "scopes")?;
    if !scopes.trim().is_empty() && yaml_serde::from_str::<Option<Vec<String>>>(scopes).is_err() {
        evidence.push(format!(
            "scopes is {scopes:?}, not a list such as [groups, email]"
        ));
    }
    Ok(evidence)
}

fn faulty_lines(objects: &Objects, fault: fn(&str) -> Option<String>) -> Known<Vec<String>> {
    let lines = objects.config_map(RBAC)?.into_iter().flat_map(lines);
    let describe = |(key, at, line)| Some(format!("{key}, line {at}: `{line}` {}", fault(line)?));
    Ok(lines.filter_map(describe).collect())
}
