//! A runner's namespace, as `modules/runner` makes it, and one for what its code creates.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result};
use argocd_stack_lab::{Cluster, Workspace};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::command::Succeed;

pub struct Namespace {
    pub name: String,
    /// The runner may edit this namespace.
    pub apps: String,
    cluster: Cluster,
}

impl Namespace {
    /// The user `alice` is its operator, and may do nothing else.
    pub fn create(cluster: &Cluster, cluster_role: Option<&str>) -> Result<Self> {
        let name = format!("runner-{:04x}", rand::random::<u16>());
        let (apps, cluster) = (format!("{name}-apps"), cluster.clone());
        let namespace = Self {
            name,
            apps,
            cluster,
        };
        namespace.run(&["create", "namespace", &namespace.apps])?;
        let mut roles = vec![json!({ "cluster_role": "edit", "namespace": namespace.apps })];
        roles.extend(cluster_role.map(|it| json!({ "cluster_role": it })));
        let call = json!({
            "provider": { "kubernetes": { "config_path": namespace.cluster.kubeconfig() } },
            "module": { "runner": {
                "source": "./stack/modules/runner",
                "namespace": namespace.name,
                "roles": roles,
                "operators": { "users": ["alice"] },
            } },
        });
        let directory = TempDir::new()?;
        Workspace::refresh(directory.path().join("stack"))?;
        fs::write(directory.path().join("main.tf.json"), call.to_string())?;
        for arguments in [
            &["init"][..],
            &["apply", "-auto-approve"],
            &["plan", "-detailed-exitcode"],
        ] {
            let mut terraform = namespace.cluster.command("terraform");
            terraform
                .args(arguments)
                .current_dir(&directory)
                .succeed()?;
        }
        Ok(namespace)
    }

    pub fn kubectl(&self, arguments: &[&str]) -> Command {
        let mut kubectl = self.cluster.kubectl();
        kubectl.args(["--namespace", &self.name]).args(arguments);
        kubectl
    }

    pub fn run(&self, arguments: &[&str]) -> Result<String> {
        self.kubectl(arguments).succeed()
    }

    pub fn get(&self, what: &str) -> Result<Value> {
        Ok(serde_json::from_str(&self.run(&[
            "get",
            what,
            "--output=json",
        ])?)?)
    }

    pub fn apply(&self, object: &Value) -> Result<()> {
        let mut apply = self.kubectl(&["apply", "--filename=-"]);
        apply.input(&object.to_string())?.succeed().map(drop)
    }

    pub fn secret(&self, name: &str, data: Value) -> Result<()> {
        self.apply(&json!({ "apiVersion": "v1", "kind": "Secret", "metadata": { "name": name }, "stringData": data }))
    }

    pub fn config_map(&self, name: &str, data: Value) -> Result<()> {
        self.apply(&json!({ "apiVersion": "v1", "kind": "ConfigMap", "metadata": { "name": name }, "data": data }))
    }

    /// What the Kubernetes backend keeps in this Secret.
    pub fn state(&self, secret: &str) -> Result<Value> {
        let secret = self.get(&format!("secret/{secret}"))?;
        let packed = secret["data"]["tfstate"].as_str().context("no state")?;
        Ok(serde_json::from_str(&pipe("base64 -d | gunzip", packed)?)?)
    }

    pub fn set_state(&self, secret: &str, state: &Value) -> Result<()> {
        let patch =
            json!({ "data": { "tfstate": pipe("gzip | base64 -w0", &state.to_string())? } });
        let mut kubectl = self.kubectl(&["patch", "secret", secret, "--patch-file=/dev/stdin"]);
        kubectl.input(&patch.to_string())?.succeed().map(drop)
    }

    pub fn saved_plans(&self) -> Result<usize> {
        let names = self.run(&["get", "secrets", "--output=name"])?;
        Ok(names.lines().filter(|it| it.ends_with(".plan")).count())
    }

    /// Every Job's and pod's spec, and every pod's log.
    pub fn specs_and_logs(&self) -> Result<String> {
        let specs = self.run(&["get", "cronjobs,jobs,pods", "--output=json"])?;
        let logs = [
            "logs",
            "--selector=argocd-stack/state",
            "--tail=-1",
            "--ignore-errors",
        ];
        Ok(specs + &self.run(&logs)?)
    }
}

impl Drop for Namespace {
    fn drop(&mut self) {
        // The next scenario has names of its own, so what is left here harms nothing.
        let _ = self.run(&[
            "delete",
            "namespace",
            &self.name,
            &self.apps,
            "--wait=false",
        ]);
        let binding = format!("argocd-stack-runner:{}:cluster-admin", self.name);
        let _ = self.run(&[
            "delete",
            "clusterrolebinding",
            &binding,
            "--ignore-not-found",
        ]);
    }
}

fn pipe(script: &str, input: &str) -> Result<String> {
    Command::new("sh")
        .args(["-c", script])
        .input(input)?
        .succeed()
}
