//! What runs in the cluster.

use argocd_stack_cluster::{Cluster, helm, shell};
use argocd_stack_contract::application::{AppProject, Application};
use k8s_openapi::api::apps::v1::Deployment;
use k8s_openapi::api::core::v1::{ConfigMap, Secret};
use k8s_openapi::api::networking::v1::Ingress;
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use semver::Version;

use crate::prelude::*;
use crate::values::{merge, parse};

pub const LABEL_KEY: &str = "application.instanceLabelKey";
pub const TRACKING_METHOD: &str = "application.resourceTrackingMethod";
const SERVER: &str = "argocd-server";

/// What installed the running Argo CD.
#[derive(Clone, Copy, Debug, PartialEq, Eq, derive_more::Display)]
#[non_exhaustive]
pub enum Origin {
    Helm,
    /// devops-stack-module-argocd, with its Application.
    #[display("devops-stack-module-argocd")]
    OldModule,
    #[display("argocd-stack")]
    ThisModule,
}

/// The running install. It holds secrets, so it has no `Debug`.
pub struct Live {
    pub origin: Origin,
    pub namespace: String,
    pub repository: String,
    pub tag: String,
    pub version: Version,
    pub secret: Secret,
    /// Every Secret, with its metadata alone.
    pub secrets: Vec<Secret>,
    pub config_maps: Vec<ConfigMap>,
    pub deployments: Vec<Deployment>,
    pub has_ingress: bool,
    /// The official CRDs prune unknown fields, where the bundled ones keep them.
    pub has_strict_crds: bool,
    /// Argo CD's chart values in its Helm release and in its own Application, or null without one.
    pub release_values: Value,
    pub application_values: Value,
    pub applications: Vec<Application>,
    pub projects: Vec<AppProject>,
}

impl Live {
    pub async fn read(cluster: &Cluster) -> Result<Self> {
        let secret = cluster.require(SECRET).await?;
        let deployments = cluster.list("").await?;
        let (repository, tag, version) = running_image(&deployments)?;
        let applications = cluster.list("").await?;
        let release_values = release_values(&cluster.list(&helm::selector(INSTALL)).await?)?;
        let (origin, application_values) = origin(&applications, &release_values, cluster)?;
        let crd = cluster.get("applications.argoproj.io").await?;
        Ok(Self {
            origin,
            namespace: cluster.namespace().into(),
            repository,
            tag,
            version,
            secret,
            secrets: cluster.list_metadata().await?,
            config_maps: cluster.list("").await?,
            deployments,
            has_ingress: named(&cluster.list_metadata::<Ingress>().await?, SERVER).is_some(),
            has_strict_crds: crd.is_some_and(|crd| keeps_unknown_fields(crd) != Some(true)),
            release_values,
            application_values,
            applications,
            projects: cluster.list("").await?,
        })
    }

    pub fn entries(&self, config_map: &str) -> impl Iterator<Item = (&str, &str)> {
        let config_map = named(&self.config_maps, config_map);
        config_map.into_iter().flat_map(Data::texts)
    }

    /// A ConfigMap's value, unless it is empty.
    pub fn setting(&self, config_map: &str, key: &str) -> Option<&str> {
        let value = named(&self.config_maps, config_map)?.text(key);
        value.filter(|value| !value.is_empty())
    }

    pub fn label_key(&self) -> &str {
        self.setting(SETTINGS, LABEL_KEY).unwrap_or(INSTANCE_LABEL)
    }

    pub fn tracking_method(&self) -> &str {
        let set = self.setting(SETTINGS, TRACKING_METHOD);
        set.unwrap_or(self.default_tracking_method())
    }

    pub fn default_tracking_method(&self) -> &'static str {
        match self.version.major {
            ..3 => "label",
            _ => "annotation",
        }
    }

    /// Whether these chart values run the same version. Without a tag, the chart's `revision` decides.
    pub fn keeps_version(&self, values: &Value, revision: &Value) -> bool {
        let own =
            named(&self.applications, APPLICATION).filter(|_| self.origin == Origin::ThisModule);
        let running = own.and_then(|it| it.spec.source.other.get("targetRevision"));
        match &tags(values)[..] {
            [] => running == Some(revision) && tags(&self.application_values).is_empty(),
            planned => planned.iter().all(|tag| *tag == self.tag),
        }
    }
}

/// The tags that chart values set for the server's image, without their digests.
fn tags(values: &Value) -> Vec<&str> {
    let set = ["global", "server"].map(|key| values[key]["image"]["tag"].as_str());
    let tags = set.into_iter().filter_map(|tag| tag?.split('@').next());
    tags.filter(|tag| !tag.is_empty()).collect()
}

/// The image of the Deployment's container of this name, or with "" that of its first.
pub fn image<'a>(deployment: &'a Deployment, container: &str) -> Option<&'a str> {
    let pod = deployment.spec.as_ref()?.template.spec.as_ref()?;
    let is_wanted = |name: &str| container.is_empty() || name == container;
    (pod.containers.iter().find(|it| is_wanted(&it.name))?.image).as_deref()
}

/// The server's image: its repository, its tag, and the version that the tag names.
fn running_image(deployments: &[Deployment]) -> Result<(String, String, Version)> {
    let server = named(deployments, SERVER).filter(|server| {
        let mut selector = (server.spec.iter()).flat_map(|spec| &spec.selector.match_labels);
        selector.any(|labels| labels.get(INSTANCE_LABEL).is_some_and(|it| it == INSTALL))
    });
    let server = server.ok_or_else(|| AdoptError::Install(format!(
        "no Deployment {SERVER} selects {INSTANCE_LABEL}={INSTALL}. Only a Helm release named {INSTALL}, with the chart's own object names, can be adopted: names and selectors cannot change in place"
    )))?;
    let image = image(server, "server").or(image(server, "")).unwrap_or("");
    let tagged = image.split('@').next().unwrap_or_default();
    let (repository, tag) = tagged.rsplit_once(':').unwrap_or((tagged, ""));
    match tag.strip_prefix('v').map(Version::parse) {
        Some(Ok(version)) => Ok((repository.into(), tag.into(), version)),
        _ => Err(AdoptError::Install(format!(
            "{SERVER} runs {image:?}, whose tag names no release. Give it a tag such as v2.14.8 first, so that the version can be kept"
        ))),
    }
}

/// The user's values in the release's last good revision. A wrapper chart's own count as the user's.
fn release_values(records: &[Secret]) -> Result<Value> {
    let Some(release) = helm::releases(records).remove(INSTALL) else {
        return Ok(Value::Null);
    };
    let revision = release.last_deployed().unwrap_or(release.last());
    let record = revision.record().ok_or_else(|| AdoptError::Install(format!(
        "the Secret {} is no readable Helm release, so its values would be lost. Copy them into helm_values, delete that Secret and run adopt again",
        revision.secret.name()
    )))?;
    let wrapped = [&record.chart.values, &record.config].map(|it| &it[OFFICIAL_CHART]);
    let mut values = json!({});
    match wrapped.iter().any(|layer| layer.is_object()) {
        true => wrapped.iter().for_each(|layer| merge(&mut values, layer)),
        false => merge(&mut values, &record.config),
    }
    Ok(values)
}

/// What installed Argo CD, and the chart values of the Application by which it manages itself.
fn origin(all: &[Application], release: &Value, cluster: &Cluster) -> Result<(Origin, Value)> {
    let mut origin = match release["bootstrapFor"] == INSTALL {
        true => (Origin::ThisModule, Value::Null),
        false => (Origin::Helm, Value::Null),
    };
    let namespace = cluster.namespace();
    let own = |it: &&Application| it.name() == APPLICATION || syncs_argocd(it, namespace);
    for application in all.iter().filter(own) {
        let (name, text) = (application.name(), application.values().unwrap_or_default());
        let old_secrets = &yaml(text)[OFFICIAL_CHART]["configs"]["secret"]["extra"];
        if name == APPLICATION && application.annotation(RELEASE_ANNOTATION) == HANDOVER {
            origin = (Origin::ThisModule, parse(text));
        } else if name == APPLICATION && old_secrets["accounts.pipeline.tokens"].is_string() {
            origin = (Origin::OldModule, parse(text));
        } else {
            let patch = [
                name,
                "--type",
                "merge",
                "-p",
                r#"{"metadata":{"finalizers":null}}"#,
            ];
            let release = shell::command(cluster, "kubectl patch application", &patch);
            let delete = shell::command(cluster, "kubectl delete application", &[name]);
            return Err(AdoptError::Install(format!(
                "the Application {name} is in the way: it manages this Argo CD or has the name that the module needs, and adopt cannot read its sources. Copy its chart values into helm_values, and delete it without its objects:\n  {release}\n  {delete}"
            )));
        }
    }
    Ok(origin)
}

fn syncs_argocd(application: &Application, namespace: &str) -> bool {
    let (to, objects) = (&application.spec.destination, &application.status.resources);
    let mut deployments = objects.iter().filter(|it| it.kind == "Deployment");
    (to.name == "in-cluster" || to.server == "https://kubernetes.default.svc")
        && deployments.any(|it| it.name == SERVER && it.namespace == namespace)
}

fn keeps_unknown_fields(crd: CustomResourceDefinition) -> Option<bool> {
    let schema = crd.spec.versions.into_iter().next()?.schema?;
    let operation = schema.open_api_v3_schema?.properties?.remove("operation")?;
    operation.x_kubernetes_preserve_unknown_fields
}
