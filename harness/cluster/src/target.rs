//! Writing to the Kubernetes API, once the cluster is known to be the right one.

use std::time::{Duration, Instant};

use argocd_stack_contract::application::Application;
use argocd_stack_contract::identity::{Identity, Proof, fingerprint};
use argocd_stack_contract::names::{APPLICATION, SECRET, SIGNING_KEY};
use argocd_stack_contract::object::{Data, Object};
use k8s_openapi::api::core::v1::{Namespace, Secret};
use kube::api::{DeleteParams, Patch, PatchParams, PostParams, Preconditions};
use serde::de::IgnoredAny;
use serde_json::Value;

use crate::cluster::{Cluster, Kind, title};
use crate::error::{Error, Result};
use crate::helm;

const FIELD_MANAGER: &str = "argocd-stack";
const RETRY_FOR: Duration = Duration::from_secs(60);
const LONGEST_PAUSE_MS: u64 = 1000;

/// A cluster that may be changed: it matches a Terraform directory, or there is no directory.
#[cfg_attr(doctest, doc = include_str!("../tests/target.md"))]
#[derive(Clone)]
pub struct Target(Cluster);

/// Why a cluster is not known to be a directory's.
#[derive(Debug, thiserror::Error)]
pub enum Mismatch {
    /// It holds what differs, such as "the uid of its namespace".
    #[error("the cluster is not the directory's: {0} differs")]
    Foreign(String),
    #[error("the directory records nothing that the cluster could be compared with")]
    NothingToCompare,
    #[error(transparent)]
    Unreadable(#[from] Error),
}

impl Target {
    /// Compares the cluster with a directory. The surest fact that both hold decides.
    pub async fn verify(cluster: &Cluster, identity: &Identity) -> Result<Self, Mismatch> {
        let mut undecided = Mismatch::NothingToCompare;
        for (proof, recorded) in identity {
            match read(cluster, proof).await {
                Ok(Some((_, live))) if recorded.contains(&live) => {
                    return Ok(Self(cluster.clone()));
                }
                Ok(Some((what, _))) => return Err(Mismatch::Foreign(what)),
                Ok(None) => {}
                // A Role cannot always read its own namespace, and the next fact may serve.
                Err(error @ Error::Forbidden { .. }) => undecided = error.into(),
                Err(error) => return Err(error.into()),
            }
        }
        Err(undecided)
    }

    /// For a command that was given no Terraform directory, so that the kubeconfig alone chooses.
    pub fn without_directory(cluster: &Cluster) -> Self {
        Self(cluster.clone())
    }

    pub fn cluster(&self) -> &Cluster {
        &self.0
    }

    /// The whole object as JSON, with the fields that its type lacks, so that it can be saved.
    pub async fn manifest<K: Kind>(&self, object: &K) -> Result<Option<Value>> {
        let request = self.0.at::<K>().get(object.name(), &Default::default());
        self.0.send("get", title::<K>(object.name()), request).await
    }

    /// Sends a merge patch. Returns false if the object has gone or changed since it was read.
    pub async fn patch<K: Kind>(&self, object: &K, mut patch: Value) -> Result<bool> {
        patch["metadata"]["resourceVersion"] = object.meta().resource_version.clone().into();
        let params = PatchParams::apply(FIELD_MANAGER);
        let request = (self.0.at::<K>()).patch(object.name(), &params, &Patch::Merge(patch));
        let answer = self.0.send("patch", title::<K>(object.name()), request);
        Ok(answer.await?.is_some_and(|_: IgnoredAny| true))
    }

    /// Reads an object and sends the patch that `edit` makes of it. It starts over whenever someone
    /// else wrote first, and returns `None` after a minute of that.
    pub(crate) async fn update<K: Kind, T, Read: Future<Output = Result<K>>>(
        &self,
        read: impl Fn() -> Read,
        edit: impl Fn(&K) -> Result<(Value, T)>,
    ) -> Result<Option<T>> {
        let deadline = Instant::now() + RETRY_FOR;
        let mut pause_ms = 20;
        while Instant::now() < deadline {
            let object = read().await?;
            let (patch, outcome) = edit(&object)?;
            if self.patch(&object, patch).await? {
                return Ok(Some(outcome));
            }
            // A random pause keeps writers that collided from colliding again.
            let pause = Duration::from_millis(rand::random_range(0..=pause_ms));
            tokio::time::sleep(pause).await;
            pause_ms = LONGEST_PAUSE_MS.min(pause_ms * 2);
        }
        Ok(None)
    }

    /// Creates an object from its manifest. Returns false if it exists already, or its kind does not.
    pub async fn create<K: Kind>(&self, manifest: &Value) -> Result<bool> {
        let params = PostParams {
            field_manager: Some(FIELD_MANAGER.into()),
            ..Default::default()
        };
        let request = (self.0.at::<K>()).create(&params, manifest.to_string().into());
        let answer = self.0.send("create", K::URL_PATH_SEGMENT, request);
        Ok(answer.await?.is_some_and(|_: IgnoredAny| true))
    }

    /// Deletes an object. Returns false if it has gone or changed since it was read.
    pub async fn delete<K: Kind>(&self, object: &K) -> Result<bool> {
        let params = DeleteParams::background().preconditions(Preconditions {
            uid: object.meta().uid.clone(),
            resource_version: object.meta().resource_version.clone(),
        });
        let request = self.0.at::<K>().delete(object.name(), &params);
        let answer = self.0.send("delete", title::<K>(object.name()), request);
        Ok(answer.await?.is_some_and(|_: IgnoredAny| true))
    }
}

/// Reads one fact from the cluster, and returns what to call it and its value.
async fn read(cluster: &Cluster, proof: &Proof) -> Result<Option<(String, String)>> {
    async fn uid<K: Kind>(cluster: &Cluster, name: &str) -> Result<Option<(String, String)>> {
        let what = format!("the uid of {} {name}", K::KIND);
        let object: Option<K> = cluster.get(name).await?;
        Ok(object.map(|it| (what, it.uid().into())))
    }
    Ok(match proof {
        Proof::NamespaceUid => uid::<Namespace>(cluster, cluster.namespace()).await?,
        Proof::SecretUid => uid::<Secret>(cluster, SECRET).await?,
        Proof::ApplicationUid => uid::<Application>(cluster, APPLICATION).await?,
        Proof::InstalledAt(name) => {
            let records = cluster.list(&helm::selector(name)).await?;
            let time = (helm::releases(&records).get(name.as_str()))
                .and_then(|release| release.last().record()?.info.first_deployed);
            let what = format!("the time when Helm release {name} was installed");
            time.map(|time| (what, time.0.as_second().to_string()))
        }
        Proof::KeyFingerprint => {
            let secret = cluster.get::<Secret>(SECRET).await?;
            let key = secret.and_then(|secret| secret.bytes(SIGNING_KEY).map(fingerprint));
            key.map(|key| ("the signing key".into(), key))
        }
    })
}
