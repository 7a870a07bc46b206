//! The main job as a user runs it: from a directory of their own, with the modules in Git.
//! The other scenarios run the newest Terraform, so these take the oldest engines.

use std::fs;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use argocd_stack_lab::{Cluster, Example, Workspace};
use serde_json::Value;
use tempfile::TempDir;

use crate::support::command::Succeed;
use crate::support::stack::{Stack, text};

/// The tag of the modules as they are in the checkout, uncommitted changes included.
pub const CURRENT: &str = "current";

pub async fn terraform_1_9_installs_hands_over_and_destroys(stack: &mut Stack) -> Result<()> {
    run_the_main_job(stack, "terraform-1.9").await
}

pub async fn opentofu_1_9_installs_hands_over_and_destroys(stack: &mut Stack) -> Result<()> {
    run_the_main_job(stack, "tofu-1.9").await
}

async fn run_the_main_job(stack: &mut Stack, engine: &'static str) -> Result<()> {
    // Given an empty cluster, and a directory that holds nothing of the modules
    stack.destroy()?;
    let caller = Caller::new(stack, engine)?;
    caller.initialise(CURRENT, CURRENT)?;
    caller.name_the_host("argocd.example.com")?;

    let outcome = async {
        // When its one block is applied once, Argo CD manages itself with its first pods
        caller.run(&["apply", "-auto-approve"])?;
        stack.assert_synced_and_healthy("argocd")?;
        stack.kube.assert_no_pod_was_replaced()?;
        let outputs = caller.outputs()?;
        ensure!(outputs["url"]["value"] == "https://argocd.example.com");
        let token = text(&outputs["argocd_auth_token"]["value"])?;
        stack
            .assert_status("the pipeline token", &token, 200)
            .await?;
        let password = text(&outputs["argocd_admin_password"]["value"])?;
        stack.api.login("admin", &password).await?;
        caller.run(&["plan", "-detailed-exitcode"])?;

        // And when the block is renamed in a fresh clone, those pods stay
        caller.rename_the_block("gitops")?;
        caller.run(&["apply", "-auto-approve"])?;
        stack.assert_synced_and_healthy("argocd")?;
        stack.kube.assert_no_pod_was_replaced()?;
        caller.run(&["plan", "-detailed-exitcode"])
    }
    .await;

    // Whatever happened, the next scenario needs the cluster empty.
    let destroyed = caller.destroy();
    outcome.and(destroyed)?;
    ensure!(!stack.kube.exists("namespace/argocd")?);
    ensure!(stack.kube.exists("crd/applications.argoproj.io")?);
    Ok(())
}

/// A user's directory with its own state, and the Git repository that it takes the modules from.
pub struct Caller {
    cluster: Cluster,
    engine: &'static str,
    repository: TempDir,
    directory: TempDir,
    /// The file to which the engine adds its `TF_LOG=DEBUG` log, if any.
    pub debug_log: Option<PathBuf>,
}

impl Caller {
    /// The repository starts with the one tag [`CURRENT`].
    pub fn new(stack: &Stack, engine: &'static str) -> Result<Self> {
        stack.cluster.tools().require(engine)?;
        let caller = Self {
            cluster: stack.cluster.clone(),
            engine,
            repository: TempDir::new()?,
            directory: TempDir::new()?,
            debug_log: None,
        };
        Workspace::refresh(&caller.repository)?;
        caller.git(&["init"])?;
        caller.git(&["add", "--all"])?;
        caller.git(&["commit", "--message=modules"])?;
        caller.git(&["tag", CURRENT])?;
        let variables = stack.terraform.directory().join(Example::VARIABLES);
        fs::copy(variables, caller.path(Example::VARIABLES))?;
        Ok(caller)
    }

    /// Writes `examples/kind` as it is at `example_ref`, with Git sources at `module_ref` in place
    /// of its relative ones, and runs `init` as in a fresh clone.
    pub fn initialise(&self, example_ref: &str, module_ref: &str) -> Result<()> {
        let repository = self.repository.path().display();
        let source = |path| format!("\"git::file://{repository}{path}?ref={module_ref}\"");
        let example = format!("{example_ref}:examples/kind");
        for file in self.git(&["ls-tree", "--name-only", &example])?.lines() {
            let call = self
                .git(&["show", &format!("{example}/{file}")])?
                .replace("\"../../bootstrap\"", &source("//bootstrap"))
                .replace("\"../..\"", &source(""));
            fs::write(self.path(file), call)?;
        }
        self.download_the_modules()
    }

    /// Makes the example's call the README's, apart from the lab's images, requests and node port.
    fn name_the_host(&self, hostname: &str) -> Result<()> {
        let call = fs::read_to_string(self.path("main.tf"))?
            .replace(
                "cluster_name = \"kind\"",
                &format!("hostname = \"{hostname}\""),
            )
            .replace("base_domain  = \"example.test\"", "");
        Ok(fs::write(self.path("main.tf"), call)?)
    }

    fn rename_the_block(&self, name: &str) -> Result<()> {
        for file in ["main.tf", "outputs.tf"].map(|file| self.path(file)) {
            let text = fs::read_to_string(&file)?
                .replace("module \"argocd\"", &format!("module \"{name}\""))
                .replace("module.argocd", &format!("module.{name}"));
            fs::write(file, text)?;
        }
        let moved = format!("moved {{\n  from = module.argocd\n  to = module.{name}\n}}\n");
        fs::write(self.path("moved.tf"), moved)?;
        self.download_the_modules()
    }

    /// An earlier download would hide that the state holds a path which is no longer there.
    fn download_the_modules(&self) -> Result<()> {
        let downloads = self.path(".terraform/modules");
        if downloads.exists() {
            fs::remove_dir_all(downloads)?;
        }
        self.run(&["init"]).map(drop)
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.directory.path().join(file)
    }

    /// Runs Git in the modules' repository.
    pub fn git(&self, arguments: &[&str]) -> Result<String> {
        let mut git = self.cluster.command("git");
        git.current_dir(&self.repository)
            .env("GIT_CONFIG_GLOBAL", "/dev/null");
        git.args(["-c", "user.name=lab", "-c", "user.email=lab@example.test"]);
        git.args(arguments).succeed()
    }

    /// Runs the engine. An error holds both streams, since a plan's changes go to standard output.
    pub fn run(&self, arguments: &[&str]) -> Result<String> {
        let mut engine = self.cluster.command(self.engine);
        engine.current_dir(&self.directory).env_remove("KUBECONFIG");
        if let Some(file) = &self.debug_log {
            engine.env("TF_LOG", "DEBUG").env("TF_LOG_PATH", file);
        }
        let started = Instant::now();
        let output = engine.args(arguments).arg("-no-color").output()?;
        eprint!("[{} {}s] ", arguments[0], started.elapsed().as_secs());
        let printed = String::from_utf8(output.stdout)?;
        ensure!(
            output.status.success(),
            "{} {arguments:?} ended with {}:\n{printed}{}",
            self.engine,
            output.status,
            String::from_utf8_lossy(&output.stderr)
        );
        Ok(printed)
    }

    /// A failure keeps the directory, since only its state can remove what is left of the install.
    pub fn destroy(self) -> Result<()> {
        let destroyed = self.run(&["destroy", "-auto-approve"]);
        destroyed.map(drop).with_context(|| {
            let kept = self.directory.keep();
            format!(
                "the install is still there, and its state is in {}",
                kept.display()
            )
        })
    }

    pub fn outputs(&self) -> Result<Value> {
        Ok(serde_json::from_str(&self.run(&["output", "-json"])?)?)
    }
}
