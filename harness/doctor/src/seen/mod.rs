//! The evidence: everything that the checks may look at, read once.

pub(crate) mod application;
pub(crate) mod applies;
pub(crate) mod directory;
pub(crate) mod gap;
mod gather;
pub(super) mod login;
pub(crate) mod objects;
mod plan;
mod probe;
pub(super) mod redis;
pub(crate) mod release;
pub(super) mod settings;
pub(super) mod state;
pub(super) mod tunnel;
pub(crate) mod workload;
pub(crate) mod workloads;

use std::collections::BTreeMap;

use serde_json::Value;

pub(super) use self::directory::Directory;
pub(crate) use self::gap::{Gap, Sight};
pub(super) use self::gather::gather;
use super::json::{Json, named};

pub(super) struct Seen {
    pub context: Option<String>,
    pub namespace: String,
    pub now: i64,
    pub objects: objects::Objects,
    pub namespace_object: Sight<Option<Value>>,
    pub config_maps: Sight<Vec<Value>>,
    pub secrets: Sight<Vec<Value>>,
    /// Every Deployment and StatefulSet in the namespace, Argo CD's or not.
    pub workloads: Sight<Vec<Value>>,
    pub pods: Sight<Vec<Value>>,
    pub ingresses: Sight<Vec<Value>>,
    pub events: Sight<Vec<Value>>,
    /// The Application by which Argo CD manages itself.
    pub application: Sight<Option<Value>>,
    /// The chart server's Service. It is looked at only if the Application reads from it.
    pub chart_service: Sight<Option<Value>>,
    /// The last log line of each crashed container, by pod and container.
    pub last_words: BTreeMap<(String, String), String>,
    pub servers: Sight<Vec<login::Server>>,
    pub redis: Sight<Vec<redis::Redis>>,
    pub redis_client_logs: Sight<Vec<Sight<probe::Log>>>,
    /// The tokens that the caller gave, each after the name of its place.
    pub tokens: Vec<(String, String)>,
    pub directory: Option<Directory>,
}

impl Default for Seen {
    fn default() -> Self {
        fn unseen<T>() -> Sight<T> {
            Err(Gap::default())
        }
        Self {
            context: None,
            namespace: String::new(),
            now: argocd_stack_token::now(),
            objects: objects::Objects::unread(&Gap::default()),
            namespace_object: unseen(),
            config_maps: unseen(),
            secrets: unseen(),
            workloads: unseen(),
            pods: unseen(),
            ingresses: unseen(),
            events: unseen(),
            application: unseen(),
            chart_service: unseen(),
            last_words: BTreeMap::new(),
            servers: unseen(),
            redis: unseen(),
            redis_client_logs: unseen(),
            tokens: Vec::new(),
            directory: None,
        }
    }
}

impl Seen {
    pub fn config_map(&self, name: &str) -> Sight<Option<&Value>> {
        Ok(named(self.config_maps.as_ref()?, name))
    }

    /// A ConfigMap's data, which is empty if there is no such ConfigMap.
    pub fn data(&self, config_map: &str) -> Sight<&Value> {
        Ok((self.config_map(config_map)?).map_or(&Value::Null, |map| &map["data"]))
    }

    pub fn secret(&self, name: &str) -> Sight<Option<&Value>> {
        Ok(named(self.secrets.as_ref()?, name))
    }

    pub fn secret_value(&self, name: &str, key: &str) -> Sight<Option<String>> {
        Ok(self.secret(name)?.and_then(|secret| secret.decoded(key)))
    }

    /// The values in the namespace's Secrets that are secret indeed, each with its place.
    pub fn credentials(&self) -> Vec<(String, String)> {
        let mut found = Vec::new();
        for secret in self.secrets.iter().flatten() {
            for (key, _) in secret["data"]
                .entries()
                .filter(|(key, _)| is_credential(key))
            {
                let place = format!("{key} of Secret {}", secret.name());
                let value = secret
                    .decoded(key)
                    .filter(|value| !settings::is_reference(value));
                found.extend(value.map(|value| (place, value.trim().to_owned())));
            }
        }
        found
    }

    pub fn directory(&self) -> Sight<&Directory> {
        self.directory.as_ref().ok_or_else(Gap::default)
    }
}

/// Secrets also hold URLs, names and lists of ids, which other places may repeat.
fn is_credential(key: &str) -> bool {
    let key = key.to_lowercase();
    ["secret", "password", "token", "key", "auth", "bindpw"]
        .iter()
        .any(|ending| key.ends_with(ending))
}
