//! An object of any kind that a backup holds, with all of its fields.

use std::collections::BTreeSet;

use argocd_stack_contract::object::Object;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

/// In the order in which objects are restored: each may need those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
pub enum Kind {
    Namespace,
    CustomResourceDefinition,
    Secret,
    ConfigMap,
    AppProject,
    Application,
    ApplicationSet,
}

/// Evaluates an expression in which `$name` is the Rust type of this [`Kind`].
macro_rules! with_type {
    ($kind:expr, $name:ident => $body:expr) => {{
        use argocd_stack_contract::application::{AppProject, Application, ApplicationSet};
        use k8s_openapi::api::core::v1::{ConfigMap, Namespace, Secret};
        use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
        with_type!($kind, $name => $body; Namespace CustomResourceDefinition Secret ConfigMap AppProject Application ApplicationSet)
    }};
    ($kind:expr, $name:ident => $body:expr; $($each:ident)*) => {
        match $kind {
            $($crate::manifest::Kind::$each => { type $name = $each; $body })*
        }
    };
}
pub(crate) use with_type;

#[derive(Clone, Deserialize, Serialize)]
pub struct Manifest {
    pub kind: Kind,
    #[serde(flatten)]
    pub content: Content,
}

/// An object without its kind, which the API leaves out of the items of some lists.
#[derive(Clone, Deserialize, Serialize)]
pub struct Content {
    pub metadata: ObjectMeta,
    #[serde(flatten)]
    pub fields: Map<String, Value>,
}

impl Object for Manifest {
    fn meta(&self) -> &ObjectMeta {
        &self.content.metadata
    }
}

impl Manifest {
    pub fn new(kind: Kind, mut content: Content) -> Self {
        let version = with_type!(kind, K => <K as k8s_openapi::Resource>::API_VERSION);
        content.fields.insert("apiVersion".into(), version.into());
        content.fields.remove("kind");
        Self { kind, content }
    }

    /// An object with nothing but this metadata.
    pub fn empty(kind: Kind, metadata: ObjectMeta) -> Self {
        let fields = Map::new();
        Self::new(kind, Content { metadata, fields })
    }

    /// Empty for a kind that has none.
    pub fn namespace(&self) -> &str {
        self.meta().namespace.as_deref().unwrap_or_default()
    }

    /// Its kind and name, and its namespace unless that is `home`.
    pub fn title(&self, home: &str) -> String {
        match self.namespace() {
            own if own.is_empty() || own == home => format!("{:?} {}", self.kind, self.name()),
            other => format!("{:?} {other}/{}", self.kind, self.name()),
        }
    }

    pub fn is(&self, kind: Kind, name: &str) -> bool {
        self.kind == kind && self.name() == name
    }

    /// A top-level field, or null.
    pub fn field(&self, name: &str) -> &Value {
        self.content.fields.get(name).unwrap_or(&Value::Null)
    }

    pub fn set(&mut self, field: &str, value: Value) {
        self.content.fields.insert(field.into(), value);
    }

    /// The keys and values of a Secret or a ConfigMap, as the API has them.
    pub fn data(&self) -> Map<String, Value> {
        self.field("data").as_object().cloned().unwrap_or_default()
    }

    pub fn typed<K: DeserializeOwned + Default>(&self) -> K {
        serde_json::from_value(json!(self)).unwrap_or_default()
    }

    /// The sets of fields that these field managers have written.
    pub fn written_by(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<&Value> {
        let entries = self.meta().managed_fields.iter().flatten();
        let wanted = entries.filter(|it| it.manager.as_deref().is_some_and(&is_wanted));
        Vec::from_iter(wanted.filter_map(|it| Some(&it.fields_v1.as_ref()?.0)))
    }

    /// The keys of its data that these field managers have written.
    pub fn keys_of(&self, is_wanted: impl Fn(&str) -> bool) -> BTreeSet<String> {
        let sets = self.written_by(is_wanted);
        let is_theirs =
            |key: &String| (sets.iter()).any(|set| !set["f:data"][format!("f:{key}")].is_null());
        let keys = self.data().into_iter().map(|(key, _)| key);
        keys.filter(is_theirs).collect()
    }

    /// The object without what belongs to its life in one cluster.
    pub fn portable(mut self) -> Self {
        let old = self.content.metadata;
        self.content.metadata = ObjectMeta {
            name: old.name,
            namespace: old.namespace,
            labels: old.labels,
            annotations: old.annotations,
            finalizers: old.finalizers,
            ..Default::default()
        };
        self.content.fields.remove("operation");
        // A project's status lists its tokens. An Application's would stop auto-sync, which does not
        // repeat a revision that it has synced before.
        if self.kind != Kind::AppProject {
            self.content.fields.remove("status");
        }
        self
    }
}
