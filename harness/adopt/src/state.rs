//! What Terraform's state holds, of this module and of its predecessor.

use serde_json::{Value, json};

use super::calls::{Calls, Role};
use super::live::{Live, NAME};

/// The old module's resources. Its bootstrap's key and `time_static.iat` stay where they are.
const OLD: [(Role, &str); 12] = [
    (Role::Bootstrap, "argocd_project.devops_stack_applications"),
    (Role::Bootstrap, "helm_release.argocd"),
    (Role::Bootstrap, "jwt_hashed_token.argocd"),
    (Role::Bootstrap, "null_resource.this"),
    (Role::Bootstrap, "random_uuid.jti"),
    (Role::Final, "argocd_application.this"),
    (Role::Final, "argocd_project.this"),
    (Role::Final, "jwt_hashed_token.tokens"),
    (Role::Final, "null_resource.dependencies"),
    (Role::Final, "null_resource.this"),
    (Role::Final, "random_uuid.jti"),
    (Role::Final, "time_static.iat"),
];

/// A resource to drop from state without destroying it.
pub struct Forgotten {
    pub address: String,
    /// Where it is in the modules, if it is.
    pub place: Option<(Role, String)>,
}

struct Resource {
    address: String,
    instances: Vec<Value>,
}

pub struct State(Vec<Resource>);

impl State {
    pub fn new(state: Option<Value>) -> Self {
        let state = state.unwrap_or_default();
        let resources = state["resources"].as_array().into_iter().flatten();
        let managed = resources.filter(|resource| resource["mode"] == "managed");
        let resources = managed.filter_map(|resource| {
            let parts = ["module", "type", "name"].map(|field| resource[field].as_str());
            Some(Resource {
                address: parts.into_iter().flatten().collect::<Vec<_>>().join("."),
                instances: resource["instances"]
                    .as_array()
                    .filter(|all| !all.is_empty())?
                    .clone(),
            })
        });
        Self(resources.collect())
    }

    fn instances<'a>(&'a self, calls: &Calls, role: Role, name: &str) -> &'a [Value] {
        let found =
            (self.0.iter()).find(|resource| calls.locate(&resource.address) == Some((role, name)));
        found.map_or(&[], |resource| &resource.instances)
    }

    pub fn holds(&self, calls: &Calls, role: Role, name: &str) -> bool {
        !self.instances(calls, role, name).is_empty()
    }

    pub fn holds_releases(&self, calls: &Calls) -> bool {
        calls.all().iter().all(|(role, _)| match role {
            Role::Bootstrap => self.holds(calls, *role, "helm_release.bootstrap"),
            Role::Final => self.holds(calls, *role, "helm_release.handover"),
        })
    }

    /// The address of a call's one instance, if the state shows it to have `count` or `for_each`.
    pub fn keyed_call(&self, name: &str) -> Option<&str> {
        let prefix = format!("module.{name}[");
        let resource = self
            .0
            .iter()
            .find(|resource| resource.address.starts_with(&prefix))?;
        resource.address.split_inclusive(']').next()
    }

    /// The old module's resources, and a release of the user's own that installed this Argo CD.
    pub fn to_forget(&self, calls: &Calls, live: &Live) -> Vec<Forgotten> {
        let forgotten = self.0.iter().filter_map(|Resource { address, instances }| {
            let place = calls.locate(address);
            let attributes = &instances[0]["attributes"];
            let is_old = match place {
                Some(place) => OLD.contains(&place),
                None => {
                    address.rsplit('.').nth(1) == Some("helm_release")
                        && instances.len() == 1
                        && attributes["name"] == NAME
                        && attributes["namespace"] == live.namespace
                }
            };
            is_old.then(|| Forgotten {
                address: address.clone(),
                place: place.map(|(role, name)| (role, name.into())),
            })
        });
        forgotten.collect()
    }

    /// Account => the claims of the token that Terraform had issued, if Argo CD still lists it.
    pub fn tokens(&self, calls: &Calls, role: Role, live: &Live) -> Value {
        let parse = |text: Option<&str>| -> Value {
            serde_json::from_str(text.unwrap_or_default()).unwrap_or_default()
        };
        let owner = if role == Role::Bootstrap {
            "bootstrap"
        } else {
            "final"
        };
        let ledger = parse(
            live.secret
                .get(&format!("argocd-stack.tokens.{owner}"))
                .map(String::as_str),
        );
        let old_values = [Some(&live.application_values), live.release_values.as_ref()];

        let mut tokens = json!({});
        for (key, list) in &live.secret {
            let account = key
                .strip_prefix("accounts.")
                .and_then(|rest| rest.strip_suffix(".tokens"));
            let Some(account) =
                account.filter(|name| (*name == "pipeline") == (role == Role::Bootstrap))
            else {
                continue;
            };
            // A ledger's token is kept even if revoked, so that it stays revoked and none is issued.
            let recorded = &ledger[account][0];
            if recorded["generation"].is_string() && recorded["exp"].is_null() {
                tokens[account] = json!({"id": recorded["id"], "iat": recorded["iat"], "generation": recorded["generation"]});
                continue;
            }
            let from_state = (self.instances(calls, role, "random_uuid.jti").iter())
                .filter(|instance| {
                    instance["index_key"]
                        .as_str()
                        .is_none_or(|key| key == account)
                })
                .map(|instance| instance["attributes"]["result"].clone());
            let from_values = (old_values.iter().flatten()).map(|values| {
                parse(values["configs"]["secret"]["extra"][key].as_str())[0]["id"].clone()
            });
            let listed = parse(Some(list));
            let entry = from_state.chain(from_values).find_map(|id| {
                let mut entries = listed.as_array()?.iter();
                entries.find(|entry| {
                    entry["id"] == id && entry["iat"].is_i64() && entry["exp"].is_null()
                })
            });
            if let Some(entry) = entry {
                tokens[account] =
                    json!({"id": entry["id"], "iat": entry["iat"], "nbf": entry["iat"]});
            }
        }
        tokens
    }
}
