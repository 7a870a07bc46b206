//! What runs in the cluster.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use k8s_openapi::api::apps::v1::Deployment;
use k8s_openapi::api::core::v1::{ConfigMap, Secret};
use kube::ResourceExt;
use kube::api::{Api, DynamicObject, ListParams};
use semver::Version;
use serde_json::{Value, json};

use super::api::{get, list, list_kind, resource};
use super::error::{AdoptError, Result};
use super::release::{self, WRAPPER_KEY};
use argocd_stack_cluster::Cluster;

pub type Data = BTreeMap<String, String>;

/// The name of the Application, and of the Helm release.
pub const NAME: &str = "argocd";
pub const INSTANCE_LABEL: &str = "app.kubernetes.io/instance";
pub const LABEL_KEY: &str = "application.instanceLabelKey";
pub const TRACKING_METHOD: &str = "application.resourceTrackingMethod";

/// What installed the running Argo CD.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Origin {
    Helm,
    /// devops-stack-module-argocd, with its Application.
    OldModule,
    ThisModule,
}

impl fmt::Display for Origin {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Helm => "Helm",
            Self::OldModule => "devops-stack-module-argocd",
            Self::ThisModule => "argocd-stack",
        })
    }
}

/// Holds secrets, so it has no `Debug`.
pub struct Live {
    pub origin: Origin,
    pub namespace: String,
    pub repository: String,
    pub tag: String,
    pub version: Version,
    pub secret: Data,
    pub secret_uid: String,
    pub secret_names: BTreeSet<String>,
    pub config_maps: BTreeMap<String, Data>,
    /// Deployment => container => image.
    pub deployments: BTreeMap<String, Data>,
    pub has_ingress: bool,
    pub has_strict_crds: bool,
    pub release_values: Option<Value>,
    /// Argo CD's chart values in its own Application.
    pub application_values: Value,
    pub applications: Vec<DynamicObject>,
    pub projects: Vec<DynamicObject>,
}

impl Live {
    pub async fn read(cluster: &Cluster) -> Result<Self> {
        let secrets: Api<Secret> = Api::namespaced(cluster.client(), cluster.namespace());
        let secret = get(
            cluster,
            "the Secret argocd-secret",
            secrets.get("argocd-secret"),
        )
        .await?;
        let (all, ours) = (ListParams::default(), format!("owner=helm,name={NAME}"));
        let names = get(cluster, "Secrets", secrets.list_metadata(&all)).await?;
        let revisions = get(cluster, "Secrets", secrets.list(&all.labels(&ours))).await?;
        let deployments: Vec<Deployment> = list(cluster, "Deployments").await?;
        let config_maps: Vec<ConfigMap> = list(cluster, "ConfigMaps").await?;
        let (repository, tag, version) = running_image(&deployments)?;

        let applications = list_kind(cluster, "argoproj.io/v1alpha1", "Application").await?;
        let secret_names: BTreeSet<_> = names.iter().map(ResourceExt::name_any).collect();
        let release_values = release::values(&revisions.items)?;
        let (origin, application_values) = origin(&applications, release_values.as_ref())?;
        let ingresses = list_kind(cluster, "networking.k8s.io/v1", "Ingress").await?;
        let data = secret.data.iter().flatten();
        Ok(Self {
            origin,
            namespace: cluster.namespace().into(),
            repository,
            tag,
            version,
            secret: data
                .map(|(key, bytes)| (key.clone(), String::from_utf8_lossy(&bytes.0).into()))
                .collect(),
            secret_uid: secret.uid().unwrap_or_default(),
            secret_names,
            config_maps: (config_maps.into_iter())
                .map(|map| (map.name_any(), map.data.unwrap_or_default()))
                .collect(),
            deployments: (deployments.iter())
                .map(|deployment| (deployment.name_any(), images(deployment)))
                .collect(),
            has_ingress: (ingresses.iter()).any(|ingress| ingress.name_any() == "argocd-server"),
            has_strict_crds: has_strict_crds(cluster).await?,
            release_values,
            application_values,
            applications,
            projects: list_kind(cluster, "argoproj.io/v1alpha1", "AppProject").await?,
        })
    }

    pub fn setting(&self, config_map: &str, key: &str) -> Option<&str> {
        let value = self.config_maps.get(config_map)?.get(key)?;
        Some(value.as_str()).filter(|value| !value.is_empty())
    }

    pub fn label_key(&self) -> &str {
        self.setting("argocd-cm", LABEL_KEY)
            .unwrap_or(INSTANCE_LABEL)
    }

    pub fn tracking_method(&self) -> &str {
        let set = self.setting("argocd-cm", TRACKING_METHOD);
        set.unwrap_or(default_tracking_method(&self.version))
    }
}

pub fn default_tracking_method(version: &Version) -> &'static str {
    if version.major < 3 {
        "label"
    } else {
        "annotation"
    }
}

fn images(deployment: &Deployment) -> Data {
    let pod = (deployment.spec.iter()).flat_map(|spec| &spec.template.spec);
    pod.flat_map(|pod| &pod.containers)
        .map(|container| {
            (
                container.name.clone(),
                container.image.clone().unwrap_or_default(),
            )
        })
        .collect()
}

/// The server's image: its repository, its tag, and the version that this names.
fn running_image(deployments: &[Deployment]) -> Result<(String, String, Version)> {
    let server = deployments.iter().find(|deployment| {
        let selector = (deployment.spec.iter()).flat_map(|spec| &spec.selector.match_labels);
        let mut instance = selector.filter_map(|labels| labels.get(INSTANCE_LABEL));
        deployment.name_any() == "argocd-server" && instance.any(|name| name == NAME)
    });
    let server = server.ok_or_else(|| AdoptError::Install(format!(
        "no Deployment argocd-server selects {INSTANCE_LABEL}={NAME}. Only a Helm release named {NAME}, with the chart's own object names, can be adopted: names and selectors cannot change in place"
    )))?;
    let images = images(server);
    let image = (images.get("server").or(images.values().next())).map_or("", String::as_str);
    let tagged = image.split('@').next().unwrap_or_default();
    let (repository, tag) = tagged.rsplit_once(':').unwrap_or((tagged, ""));
    match tag.strip_prefix('v').map(Version::parse) {
        Some(Ok(version)) => Ok((repository.into(), tag.into(), version)),
        _ => Err(AdoptError::Install(format!(
            "argocd-server runs {image:?}, whose tag names no release. Give it a tag such as v2.14.8 first, so that the version can be kept"
        ))),
    }
}

/// Also returns the chart values of the Application through which Argo CD manages itself.
fn origin(applications: &[DynamicObject], release: Option<&Value>) -> Result<(Origin, Value)> {
    let mut found = None;
    for application in applications {
        let name = application.name_any();
        let text = application.data["spec"]["source"]["helm"]["values"].as_str();
        let values: Value = yaml_serde::from_str(text.unwrap_or("{}")).unwrap_or_default();
        let wrapped = &values[WRAPPER_KEY];
        let installer = application.annotations().get("meta.helm.sh/release-name");
        if name == NAME && installer.is_some_and(|release| release == "argocd-handover") {
            let own = if wrapped.is_object() {
                wrapped
            } else {
                &values
            };
            found = Some((Origin::ThisModule, own.clone()));
        } else if name == NAME
            && wrapped["configs"]["secret"]["extra"]["accounts.pipeline.tokens"].is_string()
        {
            found = Some((Origin::OldModule, wrapped.clone()));
        } else if name == NAME || syncs_argocd(application) {
            let namespace = application.namespace().unwrap_or_default();
            return Err(AdoptError::Install(format!(
                "the Application {name} is in the way: it manages this Argo CD or has the name that the module needs, and adopt cannot read its sources. Copy its chart values into helm_values, and delete it without its objects:\n  kubectl -n {namespace} patch application {name} --type merge -p '{{\"metadata\":{{\"finalizers\":null}}}}'\n  kubectl -n {namespace} delete application {name}"
            )));
        }
    }
    let bootstrapped = release.is_some_and(|values| values["bootstrapFor"] == NAME);
    let otherwise = if bootstrapped {
        Origin::ThisModule
    } else {
        Origin::Helm
    };
    Ok(found.unwrap_or((otherwise, json!({}))))
}

fn syncs_argocd(application: &DynamicObject) -> bool {
    let destination = &application.data["spec"]["destination"];
    let is_local = destination["name"] == "in-cluster"
        || destination["server"] == "https://kubernetes.default.svc";
    let mut resources = application.data["status"]["resources"]
        .as_array()
        .into_iter()
        .flatten();
    is_local
        && resources.any(|object| {
            object["namespace"].as_str() == application.metadata.namespace.as_deref()
                && object["kind"] == "Deployment"
                && object["name"] == "argocd-server"
        })
}

/// The official CRDs prune unknown fields of `operation`, where the bundled ones keep them.
async fn has_strict_crds(cluster: &Cluster) -> Result<bool> {
    let kind = resource("apiextensions.k8s.io/v1", "CustomResourceDefinition");
    let crds: Api<DynamicObject> = Api::all_with(cluster.client(), &kind);
    let name = "applications.argoproj.io";
    let crd = get(cluster, "the CRD of Applications", crds.get(name)).await?;
    let schema = &crd.data["spec"]["versions"][0]["schema"]["openAPIV3Schema"];
    Ok(schema["properties"]["operation"]["x-kubernetes-preserve-unknown-fields"] != true)
}
