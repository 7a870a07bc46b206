//! `examples/kind` on the benchmark's cluster.

use std::fs;
use std::process::Command;

use jiff::Timestamp;
use serde_json::{Value, json};

use super::kubernetes;
use super::timeline::Sample;
use crate::error::{At, Error, Result};
use crate::{Cluster, Example, Nodes, cache};

pub(super) struct Install<'a> {
    pub cluster: &'a Cluster,
    example: Example,
}

impl<'a> Install<'a> {
    pub fn initialise(cluster: &'a Cluster) -> Result<Self> {
        let example = Example::on(cluster);
        example.initialise(Nodes::One)?;
        Ok(Self { cluster, example })
    }

    /// Gives the modules these inputs beside the example's.
    pub fn configure(&self, bootstrap: Value, root: Value) -> Result<()> {
        let overrides = json!({ "module": { "bootstrap": bootstrap, "argocd": root } });
        let file = self.example.directory().join("benchmark_override.tf.json");
        fs::write(&file, format!("{overrides:#}\n")).at(&file)
    }

    /// Leaves an empty cluster, no state, and the example's own inputs.
    pub fn remove(&self) -> Result<()> {
        kubernetes::empty(self.cluster)?;
        cache::remove(&self.example.state_file())?;
        self.configure(json!({}), json!({}))
    }

    pub fn apply(&self, arguments: &[&str]) -> Result<Sample> {
        let mut terraform = self.terraform("apply");
        let mut sample = time(terraform.arg("-auto-approve").args(arguments))?;
        kubernetes::mark_pods(self.cluster, &mut sample)?;
        kubernetes::mark_sync(self.cluster, &mut sample)?;
        Ok(sample)
    }

    /// Fails if the plan has anything to do.
    pub fn empty_plan(&self) -> Result<Sample> {
        Sample::of(self.terraform("plan").arg("-detailed-exitcode"))
    }

    fn terraform(&self, verb: &str) -> Command {
        let mut terraform = self.example.terraform();
        terraform.args([verb, "-no-color"]);
        terraform
    }
}

/// Runs an apply, noting the end of its plan and the start and end of each Helm release.
fn time(apply: &mut Command) -> Result<Sample> {
    let command = "terraform apply".to_owned();
    let started = Timestamp::now();
    let output = apply.arg("-json").output().map_err(|source| Error::Start {
        command: command.clone(),
        source,
    })?;
    let mut sample = Sample::since(started);

    let mut errors = String::from_utf8_lossy(&output.stderr).into_owned();
    let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
    for message in messages.flatten() {
        if let Some(event) = event(&message) {
            sample.mark(event, &message["@timestamp"]);
        }
        for part in ["summary", "detail"] {
            let text = message["diagnostic"][part].as_str();
            errors.extend(text.map(|text| format!("{text}\n")));
        }
    }
    if output.status.success() {
        return Ok(sample);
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
