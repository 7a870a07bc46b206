//! What a change means for this stack. Its resources are known by their content, since callers
//! choose the modules' addresses.

use std::collections::BTreeSet;

use serde_json::Value;
use sha2::{Digest, Sha256};

use super::policy::{Concern, Needs};
use super::release::{self, HANDOVER, Release};
use super::{Action, Danger, version};
use argocd_stack_terraform::plan::{Change as Resource, Plan};

const KEY: &str = "server.secretkey";
const KEY_GENERATORS: [&str; 2] = ["argocd_server_secretkey", "rotated_server_secretkey"];
const KEY_WRITER: &str = "kubernetes_secret_v1_data.argocd";

const NEW_KEY: &str = "A new signing key ends every token and every local session. The modules issue their own tokens again; pipelines must fetch them, and all others must be minted again.";
const NO_NAMESPACE: &str = "This is Argo CD's namespace. Argo CD, its Secrets and every Application go with it, and the Applications' finalizers can delete their workloads.";
const NO_ARGOCD: &str = "This release installed Argo CD. Uninstalling it stops Argo CD, and nothing syncs until it is back.";

pub(super) struct Stack<'a> {
    plan: &'a Plan,
    namespaces: BTreeSet<&'a str>,
    /// Modules whose generated key is destroyed. That one approval covers writing the next.
    regenerating: BTreeSet<&'a str>,
    /// Modules that go on writing the same key, so that a generator there is not in use.
    keeping: BTreeSet<&'a str>,
    /// Of the keys that end, as the final module abbreviates them.
    ending: BTreeSet<String>,
}

impl<'a> Stack<'a> {
    pub fn of(plan: &'a Plan) -> Self {
        let mut stack = Self {
            plan,
            namespaces: ["argocd"].into(),
            regenerating: BTreeSet::new(),
            keeping: BTreeSet::new(),
            ending: BTreeSet::new(),
        };
        for resource in plan.managed() {
            let (before, module) = (&resource.change.before, resource.module_address.as_str());
            if before["metadata"][0]["name"] == "argocd-secret" {
                (stack.namespaces).extend(before["metadata"][0]["namespace"].as_str());
            }
            if release::is(resource, HANDOVER) || release::is(resource, "argocd") {
                stack.namespaces.extend(before["namespace"].as_str());
            }
            if generates_key(resource) && resource.change.destroys() {
                stack.regenerating.insert(module);
            }
            match written_key(resource) {
                Some(key) if ends_key(resource) => {
                    let hash = Sha256::digest(key);
                    (stack.ending).insert(format!("{:02x}{:02x}", hash[0], hash[1]));
                }
                Some(_) if resource.kind.ends_with("_data") => drop(stack.keeping.insert(module)),
                _ => {}
            }
        }
        stack
    }

    pub fn concerns(&self, resource: &Resource) -> Vec<Concern> {
        let concern = |danger, explanation: String, needs| Concern {
            address: resource.address.clone(),
            danger,
            explanation,
            needs,
        };
        let mut concerns = Vec::new();
        if let Some((danger, explanation)) = self.loss(resource) {
            concerns.push(concern(danger, explanation, Needs::Address));
        }
        if release::is(resource, HANDOVER) && resource.change.after.is_object() {
            let (before, after) = Release::sides(self.plan, resource);
            if let (Some(old), Some(new)) = (before.key_fingerprint(), after.key_fingerprint())
                && old != new
                && !self.ending.contains(old)
            {
                let explanation = format!("The final module is given another key. {NEW_KEY}");
                concerns.push(concern(Danger::SigningKey, explanation, Needs::AnyKey));
            }
            if let Some((explanation, needs)) = version::compare(&before, &after) {
                concerns.push(concern(Danger::ArgocdVersion, explanation, needs));
            }
        }
        concerns
    }

    fn loss(&self, resource: &Resource) -> Option<(Danger, String)> {
        let (change, module) = (&resource.change, resource.module_address.as_str());
        let (danger, fate) = match change.action() {
            Action::Delete | Action::Replace if is_bookkeeping(resource) => return None,
            Action::Delete => (Danger::Deletion, "It is deleted."),
            Action::Replace => (Danger::Replacement, "It is deleted and made anew."),
            Action::Update if ends_key(resource) && !self.regenerating.contains(module) => {
                let known = change.after_unknown["data"] != true
                    && change.after_unknown["data"][KEY] != true;
                let fate = match known {
                    true => "It gets another signing key.",
                    false => "It gets a signing key that is not known until apply.",
                };
                (Danger::SigningKey, fate)
            }
            Action::Unknown => {
                let fate = "The guard does not know this action, which may destroy it.";
                return Some((Danger::UnknownAction, fate.into()));
            }
            _ => return None,
        };
        let namespace = change.before["metadata"][0]["name"].as_str();
        let (danger, meaning) =
            if ends_key(resource) || (generates_key(resource) && !self.keeping.contains(module)) {
                (Danger::SigningKey, NEW_KEY)
            } else if resource.kind.starts_with("kubernetes_namespace")
                && namespace.is_some_and(|name| self.namespaces.contains(name))
            {
                (Danger::Namespace, NO_NAMESPACE)
            } else if release::is(resource, "argocd") {
                (Danger::Uninstall, NO_ARGOCD)
            } else {
                return Some((danger, fate.into()));
            };
        Some((danger, format!("{fate} {meaning}")))
    }
}

pub(super) fn names_a_key(address: &str) -> bool {
    let address = address.trim_end_matches("[0]");
    address.ends_with(KEY_WRITER) || KEY_GENERATORS.iter().any(|name| address.ends_with(name))
}

fn generates_key(resource: &Resource) -> bool {
    resource.kind == "random_password" && KEY_GENERATORS.contains(&resource.name.as_str())
}

fn written_key(resource: &Resource) -> Option<&str> {
    let key = resource.change.before["data"][KEY].as_str();
    key.filter(|_| resource.kind.starts_with("kubernetes_secret"))
}

/// An unknown value is absent, so it counts as another.
fn ends_key(resource: &Resource) -> bool {
    written_key(resource).is_some_and(|key| resource.change.after["data"][KEY] != key)
}

/// Whether it exists only in the state, or the modules replace or drop it in ordinary applies.
fn is_bookkeeping(resource: &Resource) -> bool {
    let before = &resource.change.before;
    match resource.kind.as_str() {
        "null_resource" | "terraform_data" => true,
        "time_offset" | "time_rotating" | "time_sleep" | "time_static" => true,
        // A token's id.
        "random_uuid" => {
            resource.module_address.ends_with("module.tokens") && resource.name == "id"
        }
        // How a new admin password is written.
        "kubernetes_secret_v1_data" => {
            resource.change.action() == Action::Replace && writes_admin_password(before)
        }
        "kubernetes_config_map_v1" => release::carries_chart(resource),
        _ => ["argocd-handover-wait", "argocd-handover-verdict"]
            .iter()
            .any(|name| release::is(resource, name)),
    }
}

fn writes_admin_password(attributes: &Value) -> bool {
    let manager = attributes["field_manager"].as_str();
    manager.is_some_and(|name| name.starts_with("argocd-stack-") && name.ends_with("-admin"))
}
