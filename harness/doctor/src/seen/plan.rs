//! What a plan would create. Only a plan knows the address of a resource that the state lacks.

use serde_json::{Value, json};

use super::state::Resource;
use super::{Gap, Sight};
use crate::engine;
use crate::json::Json;
use argocd_stack_terraform::Terraform;

pub(crate) struct Creation {
    pub resource: Resource,
    /// Its entry in a state, but for the attributes.
    entry: Value,
}

impl Creation {
    /// Its entry in a state, with the planned attributes and these.
    pub fn entry(&self, further: Value) -> Value {
        let mut entry = self.entry.clone();
        let attributes = &mut entry["instances"][0]["attributes"];
        *attributes = self.resource.attributes.clone();
        for (key, value) in further.entries() {
            attributes[key] = value.clone();
        }
        entry
    }
}

pub(super) async fn creations(terraform: &Terraform, arguments: &[String]) -> Sight<Vec<Creation>> {
    let unknown = |error: &dyn std::error::Error| Gap::unknown(error.to_string());
    // A saved plan holds secrets, and only its owner can read a temporary file.
    let file = tempfile::NamedTempFile::new().map_err(|e| unknown(&e))?;
    let path = file.path().to_string_lossy();
    let out = format!("-out={path}");
    let mut call = vec!["plan", "-no-color", "-lock=false", "-refresh=false", &out];
    call.extend(arguments.iter().map(String::as_str));
    let planned = engine::run(terraform, &call).await;
    // A plan that a guard stopped is saved too, as far as it got.
    let shown = engine::json(terraform, &["show", "-json", &path]).await;
    let creations = shown.as_ref().map(parse).unwrap_or_default();
    match planned.and(shown) {
        Err(error) if creations.is_empty() => Err(unknown(&error)),
        _ => Ok(creations),
    }
}

fn parse(plan: &Value) -> Vec<Creation> {
    let changes = plan["resource_changes"].items().iter();
    let created =
        changes.filter(|c| c["mode"] == "managed" && c["change"]["actions"] == json!(["create"]));
    let creation = |change: &Value| {
        let version = schema_version(&plan["planned_values"]["root_module"], &change["address"])?;
        let mut entry = json!({
            "mode": "managed",
            "type": change["type"],
            "name": change["name"],
            "provider": format!("provider[{}]", change["provider_name"]),
            "instances": [{ "schema_version": version }],
        });
        if let Some(module) = change.get("module_address") {
            entry["module"] = module.clone();
        }
        if let Some(index) = change.get("index") {
            entry["instances"][0]["index_key"] = index.clone();
        }
        let resource = Resource {
            address: change["address"].text().into(),
            module: change["module_address"].text().into(),
            kind: change["type"].text().into(),
            name: change["name"].text().into(),
            tainted: false,
            attributes: change["change"]["after"].clone(),
        };
        Some(Creation { resource, entry })
    };
    created.filter_map(creation).collect()
}

fn schema_version(module: &Value, address: &Value) -> Option<i64> {
    let mut resources = module["resources"].items().iter();
    match resources.find(|resource| resource["address"] == *address) {
        Some(resource) => resource["schema_version"].as_i64(),
        None => (module["child_modules"].items().iter())
            .find_map(|child| schema_version(child, address)),
    }
}
