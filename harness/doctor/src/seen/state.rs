//! Terraform's resources, and the live objects that they stand for.

use serde_json::Value;

use crate::api::Kind;
use crate::json::Json;

pub(crate) struct State {
    pub resources: Vec<Resource>,
    outputs: Value,
}

/// One instance of a managed resource.
pub(crate) struct Resource {
    pub address: String,
    /// Empty in the root module.
    pub module: String,
    pub kind: String,
    pub name: String,
    pub tainted: bool,
    pub attributes: Value,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Target<'a> {
    Object(Kind, &'a str),
    Release(&'a str),
    /// It exists in the state alone.
    Nothing,
    /// It is of another kind, or outside Argo CD's namespace.
    OutOfSight,
}

impl State {
    pub fn parse(mut state: Value) -> Self {
        let mut resources = Vec::new();
        for resource in state["resources"]
            .items()
            .iter()
            .filter(|r| r["mode"] == "managed")
        {
            let [module, kind, name] = ["module", "type", "name"].map(|key| resource[key].text());
            for instance in resource["instances"]
                .items()
                .iter()
                .filter(|i| i["deposed"].is_null())
            {
                let index = instance.get("index_key").map(|key| format!("[{key}]"));
                let address = format!("{module}.{kind}.{name}{}", index.unwrap_or_default());
                resources.push(Resource {
                    address: address.trim_start_matches('.').into(),
                    module: module.into(),
                    kind: kind.into(),
                    name: name.into(),
                    tainted: instance["status"] == "tainted",
                    attributes: instance["attributes"].clone(),
                });
            }
        }
        let outputs = state
            .get_mut("outputs")
            .map(Value::take)
            .unwrap_or_default();
        Self { resources, outputs }
    }

    /// Every text that could be an issued token, with its place.
    pub fn possible_tokens(&self) -> Vec<(String, &str)> {
        let outputs = self.outputs.entries();
        let outputs =
            outputs.flat_map(|(name, output)| output["value"].strings(&format!("output {name}")));
        let signed = self
            .resources
            .iter()
            .filter(|r| r.kind == "jwt_hashed_token");
        outputs
            .chain(signed.map(|r| (r.address.clone(), r.attributes["token"].text())))
            .collect()
    }

    pub fn has(&self, target: Target, namespace: &str) -> bool {
        let mut owners = self
            .resources
            .iter()
            .filter(|resource| !resource.is_partial());
        owners.any(|resource| resource.target(namespace) == target)
    }
}

impl Resource {
    /// Whether it writes some keys of an object that another resource creates.
    pub fn is_partial(&self) -> bool {
        self.kind.ends_with("_data")
    }

    pub fn metadata(&self) -> &Value {
        &self.attributes["metadata"][0]
    }

    pub fn target(&self, namespace: &str) -> Target<'_> {
        let named = |key| self.metadata()[key].text();
        let id = self.attributes["id"].text();
        let (kind, name, place) = match self.kind.trim_end_matches("_data").trim_end_matches("_v1")
        {
            "helm_release" if self.attributes["namespace"] == namespace => {
                return Target::Release(self.attributes["name"].text());
            }
            "terraform" | "null_resource" | "jwt_hashed_token" => return Target::Nothing,
            kind if kind.starts_with("random_") || kind.starts_with("time_") => {
                return Target::Nothing;
            }
            "kubernetes_namespace" => (Kind::Namespace, named("name"), named("name")),
            "kubernetes_secret" => (Kind::Secret, named("name"), named("namespace")),
            "kubernetes_config_map" => (Kind::ConfigMap, named("name"), named("namespace")),
            "kubernetes_deployment" => (Kind::Deployment, named("name"), named("namespace")),
            "kubernetes_stateful_set" => (Kind::StatefulSet, named("name"), named("namespace")),
            // A create that failed may have left nothing but the id.
            "argocd_application" => match id.split_once(':') {
                Some((name, place)) if !place.is_empty() => (Kind::Application, name, place),
                _ => (Kind::Application, id.trim_end_matches(':'), namespace),
            },
            "argocd_project" => (Kind::AppProject, id, namespace),
            _ => return Target::OutOfSight,
        };
        match place == namespace && !name.is_empty() {
            true => Target::Object(kind, name),
            false => Target::OutOfSight,
        }
    }
}
