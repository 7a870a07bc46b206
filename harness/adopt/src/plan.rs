//! A plan of the user's configuration. It holds secrets, so it is never printed or kept.

use serde_json::Value;

use super::blocks::Import;
use super::calls::{Calls, Role};
use super::error::{AdoptError, Result, at};
use super::live::Live;
use super::release::WRAPPER_KEY;
use argocd_stack_terraform::Terraform;

pub struct Plan(pub Value);

impl Plan {
    pub fn make(terraform: &Terraform, own: &[&str], given: &[String]) -> Result<Self> {
        let mut private = tempfile::Builder::new();
        #[cfg(unix)]
        private.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = private.tempdir().map_err(at(std::env::temp_dir()))?;
        let file = folder.path().join("adopt.tfplan");
        let (file, out) = (file.to_string_lossy(), format!("-out={}", file.display()));

        let mut arguments = vec!["plan", "-no-color", &out];
        arguments.extend(own);
        arguments.extend(given.iter().map(String::as_str));
        terraform.run(&arguments).map_err(|mut error| {
            // The user's arguments may set a secret variable.
            if let argocd_stack_terraform::TerraformError::Failed { call, .. } = &mut error {
                *call = format!("{} plan", terraform.engine());
            }
            AdoptError::Plan(error)
        })?;
        let shown = terraform.run(&["show", "-json", &file])?;
        serde_json::from_slice(&shown).map(Self).map_err(|_| {
            AdoptError::Configuration(format!(
                "`{} show -json` printed no JSON",
                terraform.engine()
            ))
        })
    }

    /// Each managed resource's address and type, and its change.
    pub fn changes(&self) -> impl Iterator<Item = (&str, &str, &Value)> {
        let changes = self.0["resource_changes"].as_array().into_iter().flatten();
        (changes.filter(|entry| entry["mode"] == "managed")).filter_map(|entry| {
            Some((
                entry["address"].as_str()?,
                entry["type"].as_str()?,
                &entry["change"],
            ))
        })
    }

    pub fn change(&self, calls: &Calls, role: Role, name: &str) -> Option<&Value> {
        let mut changes = self.changes();
        changes.find_map(|(address, _, change)| {
            (calls.locate(address) == Some((role, name))).then_some(change)
        })
    }

    /// The modules' objects that are in the cluster but not in the state.
    pub fn imports(&self, calls: &Calls, live: &Live) -> Vec<Import> {
        let imports = self.changes().filter_map(|(address, kind, change)| {
            calls.locate(address)?;
            let name = change["after"]["metadata"][0]["name"].as_str()?;
            let namespaced = format!("{}/{name}", live.namespace);
            let id = match kind {
                "kubernetes_namespace_v1" if name == live.namespace => name.into(),
                "kubernetes_secret_v1" if live.secret_names.contains(name) => namespaced,
                "kubernetes_config_map_v1" if live.config_maps.contains_key(name) => namespaced,
                _ => return None,
            };
            let is_missing = change["actions"][0] == "create" || change["importing"].is_object();
            is_missing.then(|| Import {
                to: address.into(),
                id,
            })
        });
        imports.collect()
    }

    /// The Application's chart values, if they are known before the apply.
    pub fn values(&self, calls: &Calls) -> Option<Value> {
        let release = self.change(calls, Role::Final, "helm_release.handover")?;
        let documents = release["after"]["values"].as_array()?;
        let mut values: Value = documents.iter().find_map(|document| {
            let document: Value = yaml_serde::from_str(document.as_str()?).ok()?;
            yaml_serde::from_str(document["application"]["values"].as_str()?).ok()
        })?;
        Some(match values.get_mut(WRAPPER_KEY) {
            Some(wrapped) => wrapped.take(),
            None => values,
        })
    }
}

pub fn deletes(change: &Value) -> bool {
    let mut actions = change["actions"].as_array().into_iter().flatten();
    actions.any(|action| action == "delete")
}

/// Whether a resource of this type stands for nothing outside the state.
pub fn is_bookkeeping(kind: &str) -> bool {
    ["terraform_data", "null_resource", "random_", "time_"]
        .iter()
        .any(|prefix| kind.starts_with(prefix))
}
