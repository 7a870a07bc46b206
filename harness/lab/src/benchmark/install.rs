//! `examples/kind` on the benchmark's cluster.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};

use super::kubernetes;
use super::timeline::{Sample, Stopwatch};
use crate::error::{At, Error, Result};
use crate::process::Run;
use crate::{Cluster, Workspace, cache};

pub(super) struct Install<'a> {
    cluster: &'a Cluster,
    example: PathBuf,
}

impl<'a> Install<'a> {
    pub fn initialise(cluster: &'a Cluster) -> Result<Self> {
        let example = Workspace::refresh(cluster.directory().join("workspace"))?.example("kind");
        let install = Self { cluster, example };
        let variables =
            json!({ "kubeconfig": cluster.kubeconfig(), "image_mirror": cluster.image_mirror() });
        install.write("lab.auto.tfvars.json", &variables)?;
        install.terraform("init").arg("-upgrade").run()?;
        Ok(install)
    }

    pub fn cluster(&self) -> &Cluster {
        self.cluster
    }

    /// Gives the modules these inputs beside the example's.
    pub fn configure(&self, bootstrap: Value, root: Value) -> Result<()> {
        let overrides = json!({ "module": { "bootstrap": bootstrap, "argocd": root } });
        self.write("benchmark_override.tf.json", &overrides)
    }

    /// Leaves an empty cluster, no state, and the example's own inputs.
    pub fn remove(&self) -> Result<()> {
        kubernetes::empty(self.cluster)?;
        cache::remove(&self.example.join("terraform.tfstate"))?;
        self.configure(json!({}), json!({}))
    }

    pub fn apply(&self, arguments: &[&str]) -> Result<Sample> {
        let mut terraform = self.terraform("apply");
        let mut stopwatch = time(terraform.arg("-auto-approve").args(arguments))?;
        kubernetes::mark_pods(self.cluster, &mut stopwatch)?;
        kubernetes::mark_sync(self.cluster, &mut stopwatch)?;
        Ok(stopwatch.sample())
    }

    /// Fails if the plan has anything to do.
    pub fn empty_plan(&self) -> Result<Sample> {
        let mut stopwatch = Stopwatch::start();
        self.terraform("plan").arg("-detailed-exitcode").run()?;
        stopwatch.stop();
        Ok(stopwatch.sample())
    }

    pub fn pipeline_token(&self) -> Result<String> {
        self.terraform("output")
            .args(["-raw", "argocd_auth_token"])
            .run()
    }

    fn terraform(&self, verb: &str) -> Command {
        let mut terraform = self.cluster.command("terraform");
        terraform
            .current_dir(&self.example)
            .args([verb, "-no-color"]);
        terraform
    }

    fn write(&self, name: &str, content: &Value) -> Result<()> {
        let file = self.example.join(name);
        fs::write(&file, format!("{content:#}\n")).at(&file)
    }
}

/// Runs an apply, noting the end of its plan and the start and end of each Helm release.
fn time(apply: &mut Command) -> Result<Stopwatch> {
    let command = "terraform apply".to_owned();
    let mut stopwatch = Stopwatch::start();
    let output = apply.arg("-json").output().map_err(|source| Error::Start {
        command: command.clone(),
        source,
    })?;
    stopwatch.stop();

    let mut errors = String::from_utf8_lossy(&output.stderr).into_owned();
    let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
    for message in messages.flatten() {
        if let Some(event) = event(&message) {
            stopwatch.mark(event, &message["@timestamp"]);
        }
        for part in ["summary", "detail"] {
            errors.extend(
                message["diagnostic"][part]
                    .as_str()
                    .map(|text| format!("{text}\n")),
            );
        }
    }
    if output.status.success() {
        return Ok(stopwatch);
    }
    Err(Error::Command {
        command,
        output: errors,
    })
}

fn event(message: &Value) -> Option<String> {
    let verb = match message["type"].as_str()? {
        "change_summary" if message["changes"]["operation"] == "plan" => {
            return Some("plan made".into());
        }
        "apply_start" => "started",
        "apply_complete" => "ended",
        _ => return None,
    };
    let resource = &message["hook"]["resource"];
    let name = resource["resource_name"].as_str()?;
    (resource["resource_type"] == "helm_release").then(|| format!("release {name} {verb}"))
}
