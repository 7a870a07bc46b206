//! A checkout of the shared install's configuration, as a pipeline's runner has one.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use anyhow::{Context, Result, ensure};
use argocd_stack_lab::{Cluster, Workspace};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::cli::argocd_stack;
use crate::support::command::Succeed;
use crate::support::stack::Stack;

pub const STATE_NAMESPACE: &str = "default";
pub const LEASE: &str = "lease/lock-tfstate-default-guarded";
const STATE: &str = "secret/tfstate-default-guarded";

pub struct Runner {
    cluster: Cluster,
    directory: PathBuf,
    checkout: TempDir,
}

impl Runner {
    pub fn with_the_state_of(stack: &Stack) -> Result<Self> {
        let runner = Self::new(stack.cluster.clone(), TempDir::new()?)?;
        for entry in fs::read_dir(stack.terraform.directory())? {
            let entry = entry?;
            if entry.path().is_file() {
                fs::copy(entry.path(), runner.directory.join(entry.file_name()))?;
            }
        }
        let settings = json!({
            "secret_suffix": "guarded",
            "namespace": STATE_NAMESPACE,
            "config_path": stack.cluster.kubeconfig(),
        });
        let backend = json!({ "terraform": { "backend": { "kubernetes": settings } } });
        fs::write(
            runner.directory.join("backend.tf.json"),
            backend.to_string(),
        )?;
        runner.clear_the_backend()?;
        runner.terraform(&["init", "-force-copy"])?;
        Ok(runner)
    }

    /// Another checkout with the same files and saved plans.
    pub fn twin(&self) -> Result<Self> {
        let twin = Self::new(self.cluster.clone(), TempDir::new()?)?;
        let mut copy = Command::new("cp");
        copy.arg("-a").arg(self.checkout.path().join("."));
        copy.arg(twin.checkout.path()).succeed()?;
        Ok(twin)
    }

    pub fn return_the_state(&self, stack: &Stack) -> Result<()> {
        fs::write(
            stack.terraform.directory().join("terraform.tfstate"),
            self.state()?,
        )?;
        self.clear_the_backend()
    }

    /// The state's text will not do for a comparison: its checks come in a new order each time.
    pub fn serial(&self) -> Result<u64> {
        let state: Value = serde_json::from_str(&self.state()?)?;
        state["serial"].as_u64().context("the state has no serial")
    }

    fn state(&self) -> Result<String> {
        self.terraform(&["state", "pull"])
    }

    pub fn approve(&self, address: &str, expires: &str) -> Result<()> {
        let config = format!(
            "[environments.default]\ndirectories = ['.']\napprovals = [{{ address = '{address}', expires = {expires} }}]\n"
        );
        Ok(fs::write(self.directory.join("argocd-stack.toml"), config)?)
    }

    pub fn command(&self, arguments: &[&str]) -> Result<Command> {
        let mut command = argocd_stack(&self.cluster)?;
        command.args(arguments).current_dir(&self.directory);
        Ok(command)
    }

    fn new(cluster: Cluster, checkout: TempDir) -> Result<Self> {
        Ok(Self {
            cluster,
            directory: Workspace::refresh(checkout.path())?.example("kind"),
            checkout,
        })
    }

    fn terraform(&self, arguments: &[&str]) -> Result<String> {
        let mut terraform = self.cluster.command("terraform");
        terraform
            .args(arguments)
            .current_dir(&self.directory)
            .succeed()
    }

    fn clear_the_backend(&self) -> Result<()> {
        let mut kubectl = self.cluster.command("kubectl");
        kubectl.args(["delete", STATE, LEASE, "--ignore-not-found"]);
        kubectl
            .args(["--namespace", STATE_NAMESPACE])
            .succeed()
            .map(drop)
    }
}

/// Both streams of a run that ended with this code.
pub fn printed(output: Output, code: i32) -> Result<String> {
    let text = String::from_utf8([output.stdout, output.stderr].concat())?;
    ensure!(
        output.status.code() == Some(code),
        "{}, not {code}:\n{text}",
        output.status
    );
    Ok(text)
}
