//! What Argo CD 3.0 changes for an install that runs an earlier release.

use std::collections::BTreeSet;

use kube::ResourceExt;
use serde_json::Value;

use super::live::{Live, TRACKING_METHOD};

const INHERITANCE: &str = "server.rbac.disableApplicationFineGrainedRBACInheritance";

/// An `allow` line of a policy.
struct Grant<'a> {
    subject: &'a str,
    resource: &'a str,
    action: &'a str,
}

pub fn notes(live: &Live) -> Vec<String> {
    if live.version.major >= 3 {
        return Vec::new();
    }
    let setting = |key| live.setting("argocd-cm", key);
    let grants = grants(live);
    let affected = |subjects: BTreeSet<&str>| match subjects.is_empty() {
        true => "No subject here is affected.".to_owned(),
        false => format!("Affected: {}.", Vec::from_iter(subjects).join(", ")),
    };
    let has = |subject: &str, resource: &str, action: &str| {
        grants.iter().any(|grant| {
            grant.subject == subject
                && [resource, "*"].contains(&grant.resource)
                && [action, "*"].contains(&grant.action)
        })
    };

    let lose_resources = grants.iter().filter(|grant| {
        ["applications", "*"].contains(&grant.resource)
            && ["update", "delete"].contains(&grant.action)
            && !has(
                grant.subject,
                "applications",
                &format!("{}/*", grant.action),
            )
            && setting(INHERITANCE).is_none()
    });
    let default_role = live
        .setting("argocd-rbac-cm", "policy.default")
        .unwrap_or_default();
    let logs_are_settled = setting("server.rbac.log.enforce.enable") == Some("true")
        || ["role:readonly", "role:admin"].contains(&default_role)
        || has(default_role, "logs", "get");
    let lose_logs = (grants.iter().map(|grant| grant.subject)).filter(|subject| {
        !logs_are_settled && has(subject, "applications", "get") && !has(subject, "logs", "get")
    });

    let mut notes = vec![
        format!(
            "RBAC: update and delete on an Application no longer reach its resources. Grant update/* and delete/*, or set {INHERITANCE} to false. {}",
            affected(lose_resources.map(|grant| grant.subject).collect())
        ),
        format!(
            "RBAC: reading pods' logs needs a grant of `logs, get`. {}",
            affected(lose_logs.collect())
        ),
        tracking(live),
    ];
    if setting("dex.config").is_some() {
        notes.push("RBAC: a Dex user's subject becomes the connector's user id, so rewrite policy lines that name the encoded sub claim.".into());
    }
    for key in [
        "repositories",
        "repository.credentials",
        "helm.repositories",
    ] {
        if setting(key).is_some() {
            notes.push(format!("{key} in argocd-cm is no longer read. Move it to the input repositories or repository_credentials first."));
        }
    }
    if live.has_strict_crds {
        notes.push("The installed CRDs lack the new fields, so the chart's replace them when the version changes. To use the official ones, apply those first and set crds.install to false.".into());
    }
    notes
}

fn tracking(live: &Live) -> String {
    let method = live.tracking_method();
    let mut note = format!(
        "Tracking: the default changes from label to annotation. {TRACKING_METHOD} is set to {method}, so this install's does not."
    );
    if method == "label" {
        note += " To switch later, change it and sync every Application once before any prunes.";
        let partial = live.applications.iter().filter(|application| {
            let options = application.data["spec"]["syncPolicy"]["syncOptions"].as_array();
            options.is_some_and(|options| options.contains(&"ApplyOutOfSyncOnly=true".into()))
        });
        let mut partial: BTreeSet<_> = partial.map(ResourceExt::name_any).collect();
        // Argo CD's own Application gets that option after the handover.
        partial.insert("argocd".into());
        note += &format!(
            " Sync these without ApplyOutOfSyncOnly: {}.",
            Vec::from_iter(partial).join(", ")
        );
    }
    note
}

/// From argocd-rbac-cm and the AppProjects' roles.
fn grants(live: &Live) -> Vec<Grant<'_>> {
    let policies = live.config_maps.get("argocd-rbac-cm").into_iter().flatten();
    let policies = policies
        .filter(|(key, _)| key.ends_with(".csv"))
        .map(|(_, text)| text.as_str());
    let roles = (live.projects.iter())
        .flat_map(|project| project.data["spec"]["roles"].as_array())
        .flatten();
    let of_roles = roles
        .flat_map(|role| role["policies"].as_array())
        .flatten()
        .filter_map(Value::as_str);
    let lines = policies.chain(of_roles).flat_map(str::lines);
    let grants = lines.filter_map(|line| {
        match line
            .split(',')
            .map(|field| field.trim().trim_matches('"'))
            .collect::<Vec<_>>()[..]
        {
            ["p", subject, resource, action, _, "allow"] => Some(Grant {
                subject,
                resource,
                action,
            }),
            _ => None,
        }
    });
    grants.collect()
}
