//! A change to an object of any kind, which can be undone.

use argocd_stack_cluster::{Kind, Result, Target};
use futures::future::BoxFuture;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use serde_json::Value;

/// A merge patch, and the object that it is for.
#[derive(Clone)]
pub struct Patch {
    /// The object as kubectl names it, such as `secret/argocd-secret`.
    pub object: String,
    metadata: ObjectMeta,
    body: Value,
    /// It knows the object's type, so that patches of all kinds fit one list.
    send: for<'a> fn(&'a Self, &'a Target) -> BoxFuture<'a, Result<Option<Self>>>,
}

impl Patch {
    pub fn new<K: Kind + Send + Sync>(object: &K, body: Value) -> Self {
        let metadata = object.metadata().clone();
        let name = metadata.name.as_deref().unwrap_or_default();
        Self {
            object: format!("{}/{name}", K::KIND.to_lowercase()),
            metadata,
            body,
            send: |patch, target| Box::pin(patch.send_as::<K>(target)),
        }
    }

    /// Returns the patch that undoes it, or `None` if the object has gone or changed since it was read.
    pub async fn apply(&self, target: &Target) -> Result<Option<Self>> {
        (self.send)(self, target).await
    }

    async fn send_as<K: Kind>(&self, target: &Target) -> Result<Option<Self>> {
        let mut object = K::default();
        *object.metadata_mut() = self.metadata.clone();
        let Some(before) = target.manifest(&object).await? else {
            return Ok(None);
        };
        // An undoing patch has no version of its own, and takes the object as it is by then.
        let current = before["metadata"]["resourceVersion"].as_str();
        let version = self.metadata.resource_version.as_deref().or(current);
        object.metadata_mut().resource_version = version.map(String::from);
        let mut undo = self.clone();
        undo.metadata.resource_version = None;
        undo.body = earlier_values(&self.body, &before);
        let is_applied = target.patch(&object, self.body.clone()).await?;
        Ok(is_applied.then_some(undo))
    }
}

/// A merge patch that sets each field of `patch` to its value in `before`.
fn earlier_values(patch: &Value, before: &Value) -> Value {
    let field = |(key, value): (&String, _)| (key.clone(), earlier_values(value, &before[key]));
    (patch.as_object()).map_or(before.clone(), |fields| fields.iter().map(field).collect())
}
