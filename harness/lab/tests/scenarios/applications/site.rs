//! A Git host with a chart that renders the objects in its values, and a namespace to deploy them to.

use std::fs;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use serde_json::{Value, json};

use crate::repositories::login;
use crate::support::gitea::Gitea;
use crate::support::inputs::Inputs;
use crate::support::kubernetes::Kubernetes;
use crate::support::stack::Stack;

pub const NAMESPACE: &str = "delivered";
pub const IN_NAMESPACE: &str = "--namespace=delivered";
/// Stands for a cloud controller's finalizer. Only the scenarios remove it.
pub const BALANCER: &str = "example.test/load-balancer";
pub const RESOURCES_FINALIZER: &str = "resources-finalizer.argocd.argoproj.io";
/// A `handover_timeout` for an apply that must run into it.
pub const SHORT: &str = "60s";

pub struct Site {
    gitea: Gitea,
    url: String,
    kube: Kubernetes,
}

impl Site {
    pub async fn open(stack: &Stack) -> Result<Self> {
        let gitea = Gitea::start(&stack.cluster).await?;
        let repository = gitea.create_repository("apps").await?;
        let content = tempfile::tempdir()?;
        let chart = content.path().join("chart");
        fs::create_dir_all(chart.join("templates"))?;
        let description = "{apiVersion: v2, name: objects, version: 1.0.0}";
        fs::write(chart.join("Chart.yaml"), description)?;
        let template =
            "{{ range required \"give objects\" .Values.objects }}\n---\n{{ toYaml . }}\n{{ end }}";
        fs::write(chart.join("templates/objects.yaml"), template)?;
        gitea.push(&repository, content.path()).await?;
        let site = Self {
            gitea,
            url: repository.https_url,
            kube: Kubernetes(stack.cluster.clone()),
        };
        site.clear()?;
        let namespace =
            json!({ "apiVersion": "v1", "kind": "Namespace", "metadata": { "name": NAMESPACE } });
        site.kube.apply(&namespace)?;
        Ok(site)
    }

    /// These inputs, with the repository.
    pub fn inputs(&self, inputs: Inputs) -> Inputs {
        let mut repository = login(&self.url);
        repository["insecure"] = true.into();
        let inputs = inputs.secret("git", self.gitea.access_token());
        inputs.root("repositories", json!({ "apps": repository }))
    }

    /// The spec of an automated Application that deploys these objects.
    pub fn spec(&self, objects: Value) -> Value {
        json!({
            "project": "default",
            "source": { "repoURL": self.url, "path": "chart", "helm": { "valuesObject": { "objects": objects } } },
            "destination": { "name": "in-cluster", "namespace": NAMESPACE },
            "syncPolicy": { "automated": { "prune": true } },
        })
    }

    /// The spec of an ApplicationSet that generates one Application, for this cluster.
    pub fn set(&self, name: &str, objects: Value) -> Value {
        json!({
            "goTemplate": true,
            "generators": [{ "list": { "elements": [{ "name": name }] } }],
            "template": { "metadata": { "name": "{{ .name }}" }, "spec": self.spec(objects) },
        })
    }

    /// The names of the ConfigMaps that were deployed, in order.
    pub fn deployed(&self) -> Result<Vec<String>> {
        let names = "--output=jsonpath={.items[*].metadata.name}";
        let names = (self.kube).run(&[
            "get",
            "configmaps",
            IN_NAMESPACE,
            "--selector=deployed",
            names,
        ])?;
        Ok(names.split_whitespace().map(String::from).collect())
    }

    pub fn field(&self, object: &str, path: &str) -> Result<String> {
        let output = format!("--output=jsonpath={{{path}}}");
        self.kube.run(&["get", object, IN_NAMESPACE, &output])
    }

    /// Takes the finalizer off a ConfigMap.
    pub fn release(&self, name: &str) -> Result<()> {
        release(&self.kube, name)
    }

    /// Does that ten seconds after the ConfigMap's deletion began. Fails if Argo CD has stopped by then.
    pub fn release_slowly(&self, name: &'static str) -> JoinHandle<Result<()>> {
        let kube = Kubernetes(self.kube.0.clone());
        thread::spawn(move || {
            let deleted = "--output=jsonpath={.metadata.deletionTimestamp}";
            for _ in 0..90 {
                thread::sleep(Duration::from_secs(2));
                if !kube
                    .run(&["get", "configmap", name, IN_NAMESPACE, deleted])?
                    .is_empty()
                {
                    thread::sleep(Duration::from_secs(10));
                    let runs = kube.pods()?.contains_key("argocd-application-controller");
                    release(&kube, name)?;
                    ensure!(runs, "Argo CD stopped before {name} was gone");
                    return Ok(());
                }
            }
            bail!("{name} was never deleted")
        })
    }

    /// Deletes what is left in the namespace.
    pub fn clear(&self) -> Result<()> {
        for name in self.deployed()? {
            self.release(&name)?;
        }
        let kinds = "configmaps,deployments,serviceaccounts,rolebindings";
        (self.kube)
            .run(&["delete", kinds, "--all", IN_NAMESPACE])
            .map(drop)
    }

    pub fn close(self) -> Result<()> {
        self.clear()?;
        self.kube.run(&["delete", "namespace", NAMESPACE]).map(drop)
    }
}

fn release(kube: &Kubernetes, name: &str) -> Result<()> {
    let patch = r#"--patch={"metadata":{"finalizers":null}}"#;
    kube.run(&[
        "patch",
        "configmap",
        name,
        IN_NAMESPACE,
        "--type=merge",
        patch,
    ])
    .map(drop)
}

pub fn config_map(name: &str) -> Value {
    json!({ "apiVersion": "v1", "kind": "ConfigMap", "metadata": { "name": name, "labels": { "deployed": "yes" } } })
}

/// A ConfigMap whose deletion waits for [`BALANCER`].
pub fn balancer(name: &str) -> Value {
    with(
        config_map(name),
        json!({ "metadata": { "finalizers": [BALANCER] } }),
    )
}

/// One of Argo CD's objects, in its namespace.
pub fn object(kind: &str, name: &str, spec: Value) -> Value {
    let metadata = json!({ "name": name, "namespace": "argocd" });
    json!({ "apiVersion": "argoproj.io/v1alpha1", "kind": kind, "metadata": metadata, "spec": spec })
}

/// A project that permits the namespace.
pub fn project() -> Value {
    json!({ "sourceRepos": ["*"], "destinations": [{ "name": "in-cluster", "namespace": NAMESPACE }] })
}

pub fn with(mut value: Value, patch: Value) -> Value {
    json_patch::merge(&mut value, &patch);
    value
}

pub fn cascading(spec: Value) -> Value {
    with(spec, json!({ "cascade": true }))
}

pub fn assert_says(error: &str, parts: &[&str]) -> Result<()> {
    let missing = Vec::from_iter(parts.iter().filter(|part| !error.contains(**part)));
    ensure!(missing.is_empty(), "{missing:?} is not in: {error}");
    Ok(())
}
