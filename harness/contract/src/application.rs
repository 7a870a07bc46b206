//! Argo CD's three kinds. Each `other` holds the fields that nothing here reads.

use std::collections::BTreeMap;

use argocd_stack_token::Entry;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{ObjectMeta, Time};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

/// Declares types that read as Argo CD writes them: in camel case, and without their empty fields.
macro_rules! argo_cd_types {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
        #[serde(default, rename_all = "camelCase")]
        $item
    )*};
}

argo_cd_types! {
    pub struct Application {
        pub metadata: ObjectMeta,
        pub spec: Spec,
        /// The sync that is asked for or running.
        pub operation: Option<Operation>,
        pub status: Status,
    }

    pub struct Spec {
        pub source: Source,
        pub destination: Destination,
        pub sync_policy: Option<SyncPolicy>,
        #[serde(flatten)]
        pub other: Map<String, Value>,
    }

    pub struct Source {
        #[serde(rename = "repoURL")]
        pub repo_url: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub helm: Option<Helm>,
        #[serde(flatten)]
        pub other: Map<String, Value>,
    }

    pub struct Helm {
        #[serde(skip_serializing_if = "Option::is_none")]
        pub values: Option<String>,
        #[serde(flatten)]
        pub other: Map<String, Value>,
    }

    pub struct Destination {
        pub name: String,
        pub server: String,
        pub namespace: String,
    }

    pub struct SyncPolicy {
        pub automated: Option<Automated>,
        pub sync_options: Option<Vec<String>>,
    }

    pub struct Automated {
        pub enabled: Option<bool>,
        pub prune: bool,
        pub allow_empty: bool,
    }

    pub struct Operation {
        pub sync: SyncRequest,
        #[serde(flatten)]
        pub other: Map<String, Value>,
    }

    pub struct SyncRequest {
        pub prune: bool,
        pub dry_run: bool,
        /// The objects to which the sync is limited.
        pub resources: Vec<Resource>,
        #[serde(flatten)]
        pub other: Map<String, Value>,
    }

    pub struct Status {
        pub sync: Comparison,
        pub health: Health,
        pub conditions: Vec<Condition>,
        pub resources: Vec<Resource>,
        pub history: Vec<PastSync>,
        pub reconciled_at: Option<Time>,
        /// The running sync, or else the last one.
        pub operation_state: Option<OperationState>,
        #[serde(flatten)]
        pub other: Map<String, Value>,
    }

    /// The last comparison of the cluster with the source.
    pub struct Comparison {
        pub status: String,
        pub revision: Option<String>,
        pub revisions: Option<Vec<String>>,
        /// The spec as it was then.
        pub compared_to: Spec,
    }

    pub struct Health {
        pub status: String,
        #[serde(skip_serializing_if = "String::is_empty")]
        pub message: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub last_transition_time: Option<Time>,
    }

    pub struct Condition {
        pub r#type: String,
        pub message: String,
    }

    pub struct Resource {
        pub kind: String,
        pub namespace: String,
        pub name: String,
        /// Empty for a hook, and for an object that only carries a copy of the tracking label.
        pub status: String,
        pub requires_pruning: bool,
        /// Argo CD 3 writes it only with `controller.resource.health.persist`.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub health: Option<Health>,
    }

    pub struct OperationState {
        pub phase: String,
        pub message: String,
        pub retry_count: i64,
        pub finished_at: Option<Time>,
        pub operation: Operation,
        pub sync_result: PastSync,
    }

    pub struct PastSync {
        pub id: i64,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub revision: Option<String>,
        pub source: Source,
        #[serde(flatten)]
        pub other: Map<String, Value>,
    }

    pub struct AppProject {
        pub metadata: ObjectMeta,
        pub spec: ProjectSpec,
        pub status: ProjectStatus,
    }

    pub struct ProjectSpec {
        pub roles: Option<Vec<Role>>,
    }

    pub struct Role {
        pub name: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub policies: Option<Vec<String>>,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        pub jwt_tokens: Vec<Entry>,
        #[serde(flatten)]
        pub other: Map<String, Value>,
    }

    pub struct ProjectStatus {
        pub jwt_tokens_by_role: BTreeMap<String, RoleTokens>,
    }

    pub struct RoleTokens {
        pub items: Vec<Entry>,
    }

    pub struct ApplicationSet {
        pub metadata: ObjectMeta,
        pub spec: Value,
        pub status: SetStatus,
    }

    pub struct SetStatus {
        pub conditions: Vec<SetCondition>,
    }

    pub struct SetCondition {
        pub r#type: String,
        pub status: String,
        pub message: String,
    }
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
custom_resource!(ApplicationSet, "applicationsets");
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

    pub fn is_syncing(&self) -> bool {
        self.operation.is_some() || self.last_sync_in(&["Running", "Terminating"]).is_some()
    }

    /// The last sync, if it failed, no other has started, and something is still left to sync.
    pub fn failed_sync(&self) -> Option<&OperationState> {
        let is_stuck = !self.is_syncing() && !self.differences().is_empty();
        self.last_sync_in(&["Failed", "Error"]).filter(|_| is_stuck)
    }

    fn last_sync_in(&self, phases: &[&str]) -> Option<&OperationState> {
        let last = self.status.operation_state.as_ref();
        last.filter(|sync| phases.contains(&sync.phase.as_str()))
    }

    /// Whether its policy, or else whoever started the last sync, asks for a full sync of the
    /// source and revision that it has now.
    pub fn wants_sync(&self) -> bool {
        let was_asked_for = self.status.operation_state.iter().any(|last| {
            let (request, result) = (&last.operation.sync, &last.sync_result);
            self.has_source(&result.source, &result.other)
                && result.revision == self.status.sync.revision
                && json!(result.other.get("revisions")) == json!(self.status.sync.revisions)
                && request.resources.is_empty()
                && !request.dry_run
        });
        self.automated().is_some() || was_asked_for
    }

    /// Whether a repeated sync prunes: as the automated policy says, or else as the last sync did.
    pub fn sync_prunes(&self) -> bool {
        let mut last = self.status.operation_state.iter();
        (self.automated()).map_or_else(|| last.any(|it| it.operation.sync.prune), |it| it.prune)
    }

    /// Whether its source renders no object although `allowEmpty` is off. A sync that prunes would
    /// then delete everything, and Argo CD refuses that only in its own automated syncs.
    pub fn renders_nothing(&self) -> bool {
        let is_rendered = |object: &Resource| !object.requires_pruning && !object.status.is_empty();
        // A source that cannot be read leaves every object to prune too, with the status Unknown.
        matches!(self.status.sync.status.as_str(), "Synced" | "OutOfSync")
            && !self.status.resources.iter().any(is_rendered)
            && !self.automated().is_some_and(|it| it.allow_empty)
    }

    /// The objects that are out of sync. Unless auto-sync prunes, those left to prune do not count.
    pub fn differences(&self) -> Vec<String> {
        if self.status.sync.status != "OutOfSync" {
            return Vec::new();
        }
        let prunes = self.automated().is_some_and(|it| it.prune);
        let all = &self.status.resources;
        let mut names: Vec<String> = (all.iter())
            .filter(|object| object.status == "OutOfSync" && (prunes || !object.requires_pruning))
            .map(|object| format!("{} {}", object.kind, object.name))
            .collect();
        if names.is_empty() && (prunes || all.is_empty()) {
            names.push("its objects".into());
        }
        names
    }

    /// Why the status does not describe the Application as it is now, if it does not.
    /// The handover's wait applies the same rules, in charts/handover/files/facts.tpl.
    pub fn staleness(&self) -> Option<&'static str> {
        let (status, compared) = (&self.status, &self.status.sync.compared_to);
        let is_later = |sync: &OperationState| {
            !self.is_syncing()
                && !sync.operation.sync.dry_run
                && status.reconciled_at.is_some()
                && status.reconciled_at < sync.finished_at
        };
        if status.sync.status.is_empty() {
            Some("has not been compared yet")
        } else if !self.has_source(&compared.source, &compared.other)
            || !self.spec.destination.is(&compared.destination)
        {
            Some("has a status that is older than its spec")
        } else if status.operation_state.iter().any(is_later) {
            Some("has a status that is older than its last sync")
        } else {
            None
        }
    }

    /// Whether the spec has this `source` or, if it has several, the `sources` in these fields.
    fn has_source(&self, source: &Source, other: &Map<String, Value>) -> bool {
        let sources = self.spec.other.get("sources");
        match sources.filter(|it| it.get(0).is_some()) {
            Some(sources) => is_same(sources, &json!(other.get("sources"))),
            None => is_same(&json!(self.spec.source), &json!(source)),
        }
    }
}

impl Destination {
    /// Argo CD's copy may have both the name and the server, where the spec has one of them.
    fn is(&self, copy: &Self) -> bool {
        let fits = |own: &str, copy: &str| own.is_empty() || own == copy;
        self.namespace == copy.namespace
            && fits(&self.name, &copy.name)
            && fits(&self.server, &copy.server)
    }
}

/// Compares a part of a spec with Argo CD's copy of it, which leaves out the empty fields.
fn is_same(one: &Value, other: &Value) -> bool {
    let is_empty = |it: &Value| [json!(null), json!(false), json!(""), json!([])].contains(it);
    let objects = [one, other].into_iter().filter_map(Value::as_object);
    let mut keys = objects.flat_map(Map::keys);
    match (one, other) {
        (Value::Array(one), Value::Array(other)) => {
            one.len() == other.len() && one.iter().zip(other).all(|(a, b)| is_same(a, b))
        }
        (Value::Object(_) | Value::Null, Value::Object(_) | Value::Null) => {
            keys.all(|key| is_same(&one[key], &other[key]))
        }
        _ => one == other || (is_empty(one) && is_empty(other)),
    }
}
