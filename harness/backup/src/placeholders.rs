//! Carries the role tokens of the configuration's projects over to the next apply.
//!
//! Such a project is not restored, but its tokens are listed nowhere else. So a restore makes a project of
//! that name that allows nothing and has only the tokens. The apply writes the entry over it, and keeps the
//! tokens of the roles that the entry still has (charts/applications/files/_tokens.tpl).

use std::collections::BTreeMap;

use argocd_stack_contract::application::AppProject;
use argocd_stack_contract::names::{APPLICATIONS, MANAGED_BY_LABEL, RELEASE_ANNOTATION};
use argocd_stack_contract::object::Object;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use serde_json::{Map, Value, json};

use crate::file::{Backup, LeftOut};
use crate::manifest::{Kind, Manifest};
use crate::owners::{ENTRY, entry_record};
use crate::tokens::Token;

/// Takes an object that is left out, and adds its placeholder to the backup if it needs one.
pub fn save(object: &Manifest, backup: &mut Backup) {
    if object.kind != Kind::AppProject || object.is_terminating() {
        return;
    }
    let tokens = Token::all_in(object);
    match entry_record(object) {
        // Without a project `default`, Argo CD would make one that allows everything until the apply ends.
        Some(record) if !tokens.is_empty() || object.name() == "default" => {
            backup.placeholders.push(placeholder(object, &record));
        }
        _ => backup.left_out.extend(tokens.iter().map(|token| {
            LeftOut::new(
                token.to_string(),
                "its project is left out, and is not in `projects`. Mint it again",
            )
        })),
    }
}

fn placeholder(object: &Manifest, record: &Value) -> Manifest {
    let project: AppProject = object.typed();
    let (mut roles, mut lists) = (Vec::new(), Map::new());
    for role in project.roles() {
        let tokens = project.tokens(&role.name);
        if !tokens.is_empty() {
            roles.push(json!({ "name": role.name, "jwtTokens": tokens }));
            lists.insert(role.name.clone(), json!({ "items": tokens }));
        }
    }
    // The record names the tokens that the entry itself listed, which end if it has dropped them since.
    let record = json!({ "key": record["key"], "tokens": record["tokens"] });
    let metadata = ObjectMeta {
        name: Some(object.name().into()),
        namespace: Some(object.namespace().into()),
        annotations: Some(BTreeMap::from([(ENTRY.into(), record.to_string())])),
        ..Default::default()
    };
    let mut placeholder = Manifest::empty(Kind::AppProject, metadata);
    let description = "Restored tokens only. The next apply writes this project.";
    placeholder.set(
        "spec",
        json!({ "description": description, "roles": roles }),
    );
    placeholder.set("status", json!({ "jwtTokensByRole": lists }));
    placeholder
}

/// The ConfigMap from which an apply learns the last one's entries. With the placeholders in it, the apply
/// removes those that have left the configuration since the backup, and their tokens with them.
pub fn report(backup: &Backup) -> Option<Manifest> {
    let key = |project: &Manifest| (format!("AppProject/{}", project.name()), false);
    let entries = BTreeMap::from_iter(backup.placeholders.iter().map(key));
    // Helm takes over an object only with these marks.
    let metadata = ObjectMeta {
        name: Some(APPLICATIONS.into()),
        namespace: Some(backup.namespace.clone()),
        labels: Some(BTreeMap::from([(MANAGED_BY_LABEL.into(), "Helm".into())])),
        annotations: Some(BTreeMap::from([
            (RELEASE_ANNOTATION.into(), APPLICATIONS.into()),
            (
                "meta.helm.sh/release-namespace".into(),
                backup.namespace.clone(),
            ),
        ])),
        ..Default::default()
    };
    let mut report = Manifest::empty(Kind::ConfigMap, metadata);
    report.set("data", json!({ "entries": json!(entries).to_string() }));
    (!entries.is_empty()).then_some(report)
}
