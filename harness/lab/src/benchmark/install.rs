//! How the benchmark sets up, times and removes `examples/kind`.

use std::process::Command;

use jiff::Timestamp;
use serde_json::{Value, json};

use super::kubernetes;
use super::timeline::Sample;
use crate::error::{Error, Result};
use crate::process::cannot_start;
use crate::{Example, cache};

impl Example {
    /// Gives the module these inputs beside the example's.
    pub(super) fn configure(&self, inputs: Value) -> Result<()> {
        let overrides = json!({ "module": { "argocd": inputs } });
        let file = self.directory().join("benchmark_override.tf.json");
        cache::write(&file, format!("{overrides:#}\n"))
    }

    /// Leaves an empty cluster, no state, and the example's own inputs.
    pub(super) fn remove(&self) -> Result<()> {
        kubernetes::empty(&self.cluster)?;
        cache::remove(&self.state_file())?;
        self.configure(json!({}))
    }

    pub(super) fn apply(&self, arguments: &[&str]) -> Result<Sample> {
        let apply = ["apply", "-no-color", "-auto-approve"];
        let mut sample = time(self.terraform().args(apply).args(arguments))?;
        kubernetes::mark_pods(&self.cluster, &mut sample)?;
        kubernetes::mark_sync(&self.cluster, &mut sample)?;
        Ok(sample)
    }

    /// Fails if the plan has anything to do.
    pub(super) fn empty_plan(&self) -> Result<Sample> {
        let plan = ["plan", "-no-color", "-detailed-exitcode"];
        Sample::of(self.terraform().args(plan))
    }
}

/// Runs an apply, noting the end of its plan and the start and end of each Helm release.
fn time(apply: &mut Command) -> Result<Sample> {
    let command = "terraform apply".to_owned();
    let started = Timestamp::now();
    let ran = apply.arg("-json").output();
    let ran = ran.map_err(cannot_start(command.clone()))?;
    let mut sample = Sample::since(started);

    let mut output = String::from_utf8_lossy(&ran.stderr).into_owned();
    let messages = serde_json::Deserializer::from_slice(&ran.stdout).into_iter::<Value>();
    for message in messages.flatten() {
        if let Some(event) = event(&message) {
            sample.mark(event, &message["@timestamp"]);
        }
        for part in ["summary", "detail"] {
            let text = message["diagnostic"][part].as_str();
            output.extend(text.map(|text| format!("{text}\n")));
        }
    }
    if ran.status.success() {
        return Ok(sample);
    }
    Err(Error::Command { command, output })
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
