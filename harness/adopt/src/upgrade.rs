//! What Argo CD 3.0 changes for an install that runs an earlier release.

use std::collections::BTreeSet;

use argocd_stack_contract::rbac;

use crate::live::{Live, TRACKING_METHOD};
use crate::prelude::*;

const INHERITANCE: &str = "server.rbac.disableApplicationFineGrainedRBACInheritance";

pub fn notes(live: &Live) -> Vec<String> {
    if live.version.major >= 3 {
        return Vec::new();
    }
    let setting = |key| live.setting(SETTINGS, key);
    let grants = grants(live);
    let has = |subject: &str, resource: &str, action: &str| {
        let mut own = grants.iter().filter(|grant| grant[1] == subject);
        own.any(|it| [resource, "*"].contains(&&*it[2]) && [action, "*"].contains(&&*it[3]))
    };
    let affected = |is_affected: &dyn Fn(&str) -> bool| {
        let subjects = grants.iter().map(|grant| grant[1].as_str());
        match join(subjects.filter(|subject| is_affected(subject))).as_str() {
            "" => "No subject here is affected.".to_owned(),
            subjects => format!("Affected: {subjects}."),
        }
    };
    let lose_resources = affected(&|subject| {
        let may = |action| has(subject, "applications", action);
        setting(INHERITANCE).is_none()
            && ((may("update") && !may("update/*")) || (may("delete") && !may("delete/*")))
    });
    let default_role = live.setting(RBAC, "policy.default").unwrap_or_default();
    let logs_stay_as_they_are = setting("server.rbac.log.enforce.enable") == Some("true")
        || ["role:readonly", "role:admin"].contains(&default_role)
        || has(default_role, "logs", "get");
    let lose_logs = affected(&|it| {
        !logs_stay_as_they_are && has(it, "applications", "get") && !has(it, "logs", "get")
    });

    let mut notes = vec![
        format!(
            "RBAC: update and delete on an Application no longer reach its resources. Grant update/* and delete/*, or set {INHERITANCE} to false. {lose_resources}"
        ),
        format!("RBAC: reading pods' logs needs a grant of `logs, get`. {lose_logs}"),
        tracking(live),
    ];
    if setting("dex.config").is_some() {
        notes.push("RBAC: a Dex user's subject becomes the connector's user id, so rewrite policy lines that name the encoded sub claim.".into());
    }
    for key in "repositories repository.credentials helm.repositories".split(' ') {
        if setting(key).is_some() {
            notes.push(format!("{key} in argocd-cm is no longer read. Move it to the input repositories or repository_credentials first."));
        }
    }
    if live.has_strict_crds {
        notes.push("The installed CRDs lack the new fields, so the chart's replace them when the version changes, unless crds.install is false. To use the official ones, apply those first and set it so.".into());
    }
    notes
}

fn tracking(live: &Live) -> String {
    let method = live.tracking_method();
    let mut note = format!(
        "Tracking: the default changes from label to annotation. {TRACKING_METHOD} is set to {method}, so this install's does not."
    );
    if method == "label" {
        let partial = live.applications.iter().filter(|application| {
            let policy = application.spec.sync_policy.iter();
            let mut options = policy.flat_map(|it| it.sync_options.iter().flatten());
            options.any(|option| option == "ApplyOutOfSyncOnly=true")
        });
        // Argo CD's own Application gets that option with the handover.
        let partial = join(partial.map(Object::name).chain([APPLICATION]));
        note += &format!(
            " To switch later, change it and sync every Application once before any prunes. Sync these without ApplyOutOfSyncOnly: {partial}."
        );
    }
    note
}

/// The fields of each `allow` line in argocd-rbac-cm and the AppProjects.
fn grants(live: &Live) -> Vec<Vec<String>> {
    let policies = live.entries(RBAC).filter(|(key, _)| key.ends_with(".csv"));
    let roles = live.projects.iter().flat_map(|it| &it.spec.roles).flatten();
    let of_roles = roles.flat_map(|role| &role.policies).flatten();
    let texts = policies.map(|it| it.1).chain(of_roles.map(String::as_str));
    let rules = (texts.flat_map(str::lines)).filter_map(|line| rbac::parse(line.trim()).ok());
    Vec::from_iter(rules.filter(|rule| rule.get(5).is_some_and(|it| it == "allow")))
}

/// Lists each name once, in order.
fn join<'a>(names: impl Iterator<Item = &'a str>) -> String {
    Vec::from_iter(BTreeSet::from_iter(names)).join(", ")
}
