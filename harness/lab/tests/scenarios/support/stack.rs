//! The install that the scenarios work on.

use std::fs;

use anyhow::{Context, Result, ensure};
use argocd_stack_lab::{Cluster, Example, Images, Nodes};
use argocd_stack_ops::ArgoCd;
use serde_json::{Value, json};

use super::command::{Succeed, eventually};
use super::inputs::Inputs;
use super::kubernetes::Kubernetes;
use super::terraform::Terraform;
use super::world;

pub struct Stack {
    pub cluster: Cluster,
    pub terraform: Terraform,
    pub kube: Kubernetes,
    pub api: ArgoCd,
    address: String,
}

impl Stack {
    pub fn open(cluster: Cluster) -> Result<Self> {
        let example = Example::on(&cluster);
        let address = example.address()?;
        Ok(Self {
            terraform: Terraform::initialise(example)?,
            kube: Kubernetes(cluster.clone()),
            api: ArgoCd::new(format!("http://{address}"))?,
            address,
            cluster,
        })
    }

    /// One apply, which must leave Argo CD synced and healthy, and nothing tainted.
    pub fn apply(&mut self, inputs: &Inputs) -> Result<()> {
        self.terraform.configure(inputs)?;
        self.terraform.run("apply", &["-auto-approve"])?;
        self.terraform.assert_nothing_is_tainted()?;
        self.assert_synced_and_healthy("argocd")
    }

    /// Leaves a cluster with no Argo CD.
    pub fn destroy(&mut self) -> Result<()> {
        if self.terraform.is_applied() {
            self.terraform.run("destroy", &["-auto-approve"])?;
        }
        ensure!(
            !self.kube.exists("namespace/argocd")?,
            "the namespace outlived the destroy"
        );
        Ok(())
    }

    /// Loses the cluster and keeps Terraform's state.
    pub fn replace_cluster(&mut self, nodes: Nodes) -> Result<()> {
        let state = self.terraform.directory().join("terraform.tfstate");
        let kept = fs::read(&state).ok();
        Cluster::delete(&world::name())?;
        *self = Self::open(Cluster::ensure(&world::name(), Images::from_env()?, nodes)?)?;
        Ok(kept.map_or(Ok(()), |kept| fs::write(&state, kept))?)
    }

    pub fn assert_synced_and_healthy(&self, application: &str) -> Result<()> {
        let status = &self.kube.get(&format!("application/{application}"))?["status"];
        let (sync, health) = (&status["sync"]["status"], &status["health"]["status"]);
        ensure!(
            sync == "Synced" && health == "Healthy",
            "{application} is {sync} and {health}: {}",
            status["conditions"]
        );
        Ok(())
    }

    /// Checks that Argo CD has taken over the fields that a repair wrote as Helm's field manager.
    /// Such a field would otherwise stay after its removal from the values.
    pub fn assert_helm_owns_nothing(&self, object: &str) -> Result<()> {
        let managers = "--output=jsonpath={.metadata.managedFields[*].manager}";
        let managers = self.kube.run(&["get", object, managers])?;
        ensure!(
            managers.contains("argocd-controller") && !managers.contains("helm"),
            "{object}: {managers}"
        );
        Ok(())
    }

    /// Whether the server can read what the controller keeps in Redis.
    pub async fn redis_works(&self) -> Result<bool> {
        let tree = "/api/v1/applications/argocd/resource-tree";
        let reply = self.api.get(tree, Some(&self.pipeline_token()?)).await?;
        Ok(reply.status == 200)
    }

    pub fn output(&self, name: &str) -> Result<String> {
        text(&self.terraform.output(name)?)
    }

    pub fn pipeline_token(&self) -> Result<String> {
        match self.terraform.keeps_secrets_in_cluster() {
            true => self.kube.secret("argocd-token-pipeline", "token"),
            false => self.output("argocd_auth_token"),
        }
    }

    pub fn extra_token(&self, account: &str) -> Result<String> {
        match self.terraform.output("token_secrets")?[account].as_str() {
            Some(secret) => self.kube.secret(secret, "token"),
            None => text(&self.terraform.output("extra_tokens")?[account]),
        }
    }

    /// The status with which the API answers this token.
    pub async fn status(&self, token: &str) -> Result<u16> {
        Ok(self
            .api
            .get("/api/v1/applications", Some(token))
            .await?
            .status)
    }

    pub async fn assert_status(&self, what: &str, token: &str, expected: u16) -> Result<()> {
        let status = self.status(token).await.with_context(|| what.to_owned())?;
        ensure!(status == expected, "{what} gets {status}, not {expected}");
        Ok(())
    }

    /// Has Argo CD's own API issue a token.
    pub async fn api_token(&self, account: &str) -> Result<String> {
        let path = format!("/api/v1/account/{account}/token");
        let reply = self
            .api
            .post(&path, Some(&self.pipeline_token()?), &json!({}))
            .await?;
        text(&reply.body["token"]).with_context(|| format!("status {}", reply.status))
    }

    /// Runs the argocd CLI as the pipeline.
    pub fn argocd(&self, arguments: &[&str]) -> Result<String> {
        let mut argocd = self.cluster.command("argocd");
        argocd
            .env("ARGOCD_SERVER", &self.address)
            .env("ARGOCD_AUTH_TOKEN", self.pipeline_token()?);
        argocd
            .arg("--plaintext")
            .arg("--config")
            .arg(self.cluster.directory().join("argocd-config"));
        argocd.args(arguments).succeed()
    }

    /// A full sync of Argo CD by itself, as from the Sync button.
    pub async fn self_sync(&self) -> Result<()> {
        self.argocd(&["app", "sync", "argocd", "--async"])?;
        eventually("the sync has ended", async || {
            let application = self.kube.get("application/argocd")?;
            ensure!(application["operation"].is_null(), "it is running");
            let state = &application["status"]["operationState"];
            ensure!(state["phase"] == "Succeeded", "{}", state["message"]);
            self.assert_synced_and_healthy("argocd")
        })
        .await
    }
}

pub fn text(value: &Value) -> Result<String> {
    Ok(value.as_str().context("a string is missing")?.into())
}
