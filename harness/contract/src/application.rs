//! Argo CD's Application and AppProject. Each `other` holds the fields that nothing here reads.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::{ObjectMeta, Time};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Application {
    pub metadata: ObjectMeta,
    pub spec: Spec,
    /// The sync that is asked for or running.
    pub operation: Option<Operation>,
    pub status: Status,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Spec {
    pub source: Source,
    pub destination: Destination,
    pub sync_policy: Option<SyncPolicy>,
    #[serde(flatten)]
    pub other: Map<String, Value>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Source {
    #[serde(rename = "repoURL")]
    pub repo_url: String,
    pub helm: Option<Helm>,
    #[serde(flatten)]
    pub other: Map<String, Value>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Helm {
    pub values: Option<String>,
    #[serde(flatten)]
    pub other: Map<String, Value>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Destination {
    pub name: String,
    pub server: String,
    pub namespace: String,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct SyncPolicy {
    pub automated: Option<Automated>,
    pub sync_options: Option<Vec<String>>,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Automated {
    pub enabled: Option<bool>,
    pub prune: bool,
    pub allow_empty: bool,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Operation {
    pub sync: SyncRequest,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct SyncRequest {
    pub prune: bool,
    pub dry_run: bool,
    /// The objects to which the sync is limited.
    pub resources: Vec<Resource>,
    #[serde(flatten)]
    pub other: Map<String, Value>,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Status {
    pub sync: Comparison,
    pub health: Health,
    pub conditions: Vec<Condition>,
    pub resources: Vec<Resource>,
    pub history: Vec<PastSync>,
    pub reconciled_at: Option<Time>,
    /// The running sync, or else the last one.
    pub operation_state: Option<OperationState>,
}

/// The last comparison of the cluster with the source.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Comparison {
    pub status: String,
    pub revision: Option<String>,
    pub revisions: Option<Vec<String>>,
    /// The spec as it was then.
    pub compared_to: Spec,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Health {
    pub status: String,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Condition {
    pub r#type: String,
    pub message: String,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Resource {
    pub kind: String,
    pub namespace: String,
    pub name: String,
    /// Empty for a hook, and for an object that only carries a copy of the tracking label.
    pub status: String,
    pub requires_pruning: bool,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct OperationState {
    pub phase: String,
    pub message: String,
    pub retry_count: i64,
    pub finished_at: Option<Time>,
    pub operation: Operation,
    pub sync_result: PastSync,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct PastSync {
    pub id: i64,
    pub revision: Option<String>,
    pub source: Source,
    #[serde(flatten)]
    pub other: Map<String, Value>,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct AppProject {
    pub metadata: ObjectMeta,
    pub spec: ProjectSpec,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ProjectSpec {
    pub roles: Option<Vec<Role>>,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Role {
    pub name: String,
    pub policies: Option<Vec<String>>,
}

/// Gives a type what `k8s-openapi` gives Kubernetes' own, so that one client serves both.
macro_rules! custom_resource {
    ($kind:ident, $plural:literal) => {
        impl k8s_openapi::Resource for $kind {
            const API_VERSION: &str = "argoproj.io/v1alpha1";
            const GROUP: &str = "argoproj.io";
            const VERSION: &str = "v1alpha1";
            const KIND: &str = stringify!($kind);
            const URL_PATH_SEGMENT: &str = $plural;
            type Scope = k8s_openapi::NamespaceResourceScope;
        }

        impl k8s_openapi::Metadata for $kind {
            type Ty = ObjectMeta;

            fn metadata(&self) -> &ObjectMeta {
                &self.metadata
            }

            fn metadata_mut(&mut self) -> &mut ObjectMeta {
                &mut self.metadata
            }
        }
    };
}

custom_resource!(Application, "applications");
custom_resource!(AppProject, "appprojects");

impl Application {
    /// The automated sync policy, unless it is absent or switched off.
    pub fn automated(&self) -> Option<&Automated> {
        let automated = self.spec.sync_policy.as_ref()?.automated.as_ref()?;
        (automated.enabled != Some(false)).then_some(automated)
    }

    /// The Helm values in its source, as YAML text.
    pub fn values(&self) -> Option<&str> {
        self.spec.source.helm.as_ref()?.values.as_deref()
    }
}
