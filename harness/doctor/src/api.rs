//! Requests to the Kubernetes API in Argo CD's namespace, short enough for a prompt diagnosis.

use std::time::Duration;

use k8s_openapi::api::core::v1::Pod;
use kube::api::{
    DeleteParams, ListParams, LogParams, Patch, PatchParams, PostParams, Preconditions,
};
use kube::core::Request;
use serde_json::Value;

use super::json::Json;
use argocd_stack_cluster::Cluster;
use argocd_stack_cluster::Error;
use argocd_stack_cluster::Result;

const DEADLINE: Duration = Duration::from_secs(6);
const FIELD_MANAGER: &str = "argocd-stack";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Application,
    AppProject,
    ConfigMap,
    Deployment,
    Event,
    Ingress,
    Namespace,
    Pod,
    Secret,
    Service,
    StatefulSet,
}

impl Kind {
    fn group_and_plural(self) -> (&'static str, &'static str) {
        match self {
            Self::Application => ("apis/argoproj.io/v1alpha1", "applications"),
            Self::AppProject => ("apis/argoproj.io/v1alpha1", "appprojects"),
            Self::ConfigMap => ("api/v1", "configmaps"),
            Self::Deployment => ("apis/apps/v1", "deployments"),
            Self::Event => ("api/v1", "events"),
            Self::Ingress => ("apis/networking.k8s.io/v1", "ingresses"),
            Self::Namespace => ("api/v1", "namespaces"),
            Self::Pod => ("api/v1", "pods"),
            Self::Secret => ("api/v1", "secrets"),
            Self::Service => ("api/v1", "services"),
            Self::StatefulSet => ("apis/apps/v1", "statefulsets"),
        }
    }
}

#[derive(Clone)]
pub(crate) struct Api(pub Cluster);

impl Api {
    /// `None` for an object, or a whole kind, that the cluster does not have.
    pub async fn get(&self, kind: Kind, name: &str) -> Result<Option<Value>> {
        let request = self.at(kind).get(name, &Default::default());
        self.send("get", kind, request).await
    }

    pub async fn list(&self, kind: Kind) -> Result<Vec<Value>> {
        let request = match kind {
            // There may be thousands, and only their names are needed.
            Kind::Application => self.at(kind).list_metadata(&ListParams::default()),
            _ => self.at(kind).list(&ListParams::default()),
        };
        let list = self.send("list", kind, request).await?.unwrap_or_default();
        let mut items = list["items"].items().to_vec();
        for item in &mut items {
            item["kind"] = format!("{kind:?}").into();
        }
        Ok(items)
    }

    /// A merge patch. `None` if the object is gone, or has left the version that the patch names.
    pub async fn patch(&self, kind: Kind, name: &str, patch: &Value) -> Result<Option<Value>> {
        let params = PatchParams {
            field_manager: Some(FIELD_MANAGER.into()),
            ..Default::default()
        };
        let request = self.at(kind).patch(name, &params, &Patch::Merge(patch));
        self.send("patch", kind, request).await
    }

    /// `None` if it exists already.
    pub async fn create(&self, kind: Kind, object: &Value) -> Result<Option<Value>> {
        let params = PostParams {
            field_manager: Some(FIELD_MANAGER.into()),
            ..Default::default()
        };
        let request = self.at(kind).create(&params, object.to_string().into());
        self.send("create", kind, request).await
    }

    /// `None` if the object is gone, or no longer meets the preconditions.
    pub async fn delete(
        &self,
        kind: Kind,
        name: &str,
        only: Preconditions,
    ) -> Result<Option<Value>> {
        let params = DeleteParams::background().preconditions(only);
        let request = self.at(kind).delete(name, &params);
        self.send("delete", kind, request).await
    }

    pub async fn log(&self, pod: &str, params: &LogParams) -> Result<String> {
        let pods = self.pods();
        let cluster = self.0.clone().with_deadline(DEADLINE);
        let read = cluster.request("get", "pods/log", pods.logs(pod, params));
        Ok(found(read.await)?.unwrap_or_default())
    }

    fn pods(&self) -> kube::Api<Pod> {
        kube::Api::namespaced(self.0.client(), self.0.namespace())
    }

    fn at(&self, kind: Kind) -> Request {
        let (group, plural) = kind.group_and_plural();
        Request::new(match kind {
            Kind::Namespace => format!("/{group}/{plural}"),
            _ => format!("/{group}/namespaces/{}/{plural}", self.0.namespace()),
        })
    }

    async fn send(
        &self,
        verb: &'static str,
        kind: Kind,
        request: Result<http::Request<Vec<u8>>, kube::core::request::Error>,
    ) -> Result<Option<Value>> {
        let client = self.0.client();
        let answer = async {
            client
                .request(request.map_err(kube::Error::BuildRequest)?)
                .await
        };
        let object = kind.group_and_plural().1;
        found(
            self.0
                .clone()
                .with_deadline(DEADLINE)
                .request(verb, object, answer)
                .await,
        )
    }
}

fn found<T>(answer: Result<Option<T>>) -> Result<Option<T>> {
    match answer {
        Err(Error::NotInstalled { .. }) => Ok(None),
        other => other,
    }
}
