//! Terraform's state. It holds secrets, so nothing here has `Debug`.

use serde::Deserialize;
use serde_json::Value;

#[derive(Default)]
pub struct State {
    /// The whole document, to change and push back. It is `Null` before any apply.
    pub json: Value,
    pub instances: Vec<Instance>,
}

/// One instance of a resource or of a data source.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Instance {
    /// The resource's address, without the instance's key.
    #[serde(skip)]
    pub resource: String,
    /// Empty in the root module.
    #[serde(skip)]
    pub module: String,
    #[serde(skip)]
    pub kind: String,
    #[serde(skip)]
    pub name: String,
    #[serde(skip)]
    pub is_data: bool,
    pub index_key: Option<Value>,
    pub attributes: Value,
    status: String,
    deposed: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Resource {
    module: String,
    mode: String,
    r#type: String,
    name: String,
    instances: Vec<Instance>,
}

impl State {
    /// Reads what `state pull` prints, without the instances that wait to be deleted.
    pub fn parse(text: &[u8]) -> Option<Self> {
        if text.trim_ascii().is_empty() {
            return Some(Self::default());
        }
        let json: Value = serde_json::from_slice(text).ok()?;
        let resources = Option::<Vec<Resource>>::deserialize(&json["resources"]).ok()?;
        let mut instances = Vec::new();
        for resource in resources.into_iter().flatten() {
            let address = [&*resource.module, &resource.r#type, &resource.name].join(".");
            let current = (resource.instances.into_iter()).filter(|it| it.deposed.is_none());
            instances.extend(current.map(|instance| Instance {
                resource: address.trim_start_matches('.').into(),
                module: resource.module.clone(),
                kind: resource.r#type.clone(),
                name: resource.name.clone(),
                is_data: resource.mode == "data",
                ..instance
            }));
        }
        Some(Self { json, instances })
    }

    pub fn managed(&self) -> impl Iterator<Item = &Instance> {
        self.instances.iter().filter(|instance| !instance.is_data)
    }
}

impl Instance {
    pub fn address(&self) -> String {
        match &self.index_key {
            Some(key) => format!("{}[{key}]", self.resource),
            None => self.resource.clone(),
        }
    }

    pub fn is_tainted(&self) -> bool {
        self.status == "tainted"
    }
}
