//! Reading from the Kubernetes API, with failures worded.

use std::fmt;

use kube::Resource;
use kube::api::{Api, ApiResource, DynamicObject, GroupVersionKind, ListParams};
use serde::de::DeserializeOwned;

use super::error::{AdoptError, Result};
use argocd_stack_cluster::Cluster;

pub fn resource(api_version: &str, kind: &str) -> ApiResource {
    let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
    ApiResource::from_gvk(&GroupVersionKind::gvk(group, version, kind))
}

pub fn of_kind(cluster: &Cluster, api_version: &str, kind: &str) -> Api<DynamicObject> {
    Api::namespaced_with(
        cluster.client(),
        cluster.namespace(),
        &resource(api_version, kind),
    )
}

pub async fn get<T>(
    cluster: &Cluster,
    object: &'static str,
    request: impl Future<Output = kube::Result<T>>,
) -> Result<T> {
    let answer = cluster.request("read", object, request).await?;
    answer.ok_or_else(|| AdoptError::Install(format!("reading {object} met a conflict: try again")))
}

pub async fn list_kind(
    cluster: &Cluster,
    version: &str,
    kind: &'static str,
) -> Result<Vec<DynamicObject>> {
    let objects = of_kind(cluster, version, kind);
    Ok(get(cluster, kind, objects.list(&ListParams::default()))
        .await?
        .items)
}

pub async fn list<K>(cluster: &Cluster, object: &'static str) -> Result<Vec<K>>
where
    K: Resource<DynamicType = (), Scope = k8s_openapi::NamespaceResourceScope>,
    K: Clone + DeserializeOwned + fmt::Debug,
{
    let objects: Api<K> = Api::namespaced(cluster.client(), cluster.namespace());
    Ok(get(cluster, object, objects.list(&ListParams::default()))
        .await?
        .items)
}
