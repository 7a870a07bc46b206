//! What Helm renders from the values that a plan gives a chart.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde_json::Value;

use crate::sandbox::{Sandbox, yaml};

pub const NAMESPACE: &str = "argocd";
pub const REPLICATED: &str = "high_availability = { enabled = true }";
pub const OFFICIAL: &str = r#"chart_source = { repository = "https://charts.example.test", chart = "argo-cd", version = "9.5.21" }"#;

/// The official chart's archive, if the run was given one.
pub fn official_chart() -> Option<PathBuf> {
    std::env::var_os("ARGOCD_STACK_CHART_ARCHIVE").map(PathBuf::from)
}

/// The objects that a chart renders from those of these documents that are known.
pub fn render(sandbox: &Sandbox, chart: &Path, documents: &Value) -> Result<Vec<Value>> {
    let objects = render_with_text(sandbox, chart, documents)?.into_iter();
    Ok(objects.map(|(object, _)| object).collect())
}

/// The same, each with the text that Helm printed for it.
pub fn render_with_text(
    sandbox: &Sandbox,
    chart: &Path,
    documents: &Value,
) -> Result<Vec<(Value, String)>> {
    let mut helm = sandbox.tools.command("helm");
    helm.args([
        "template",
        "argocd",
        "--skip-tests",
        "--namespace",
        NAMESPACE,
    ])
    .arg(chart);
    for (index, text) in items(documents).filter_map(Value::as_str).enumerate() {
        helm.arg("--values")
            .arg(sandbox.write(&format!("values-{index}.yaml"), text)?);
    }
    let output = helm.output()?;
    ensure!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );

    let rendered = String::from_utf8(output.stdout)?;
    let mut objects = Vec::new();
    for text in rendered.split("\n---\n") {
        let object = yaml(&text.into())?;
        if object.is_object() {
            objects.push((object, text.to_owned()));
        }
    }
    Ok(objects)
}

pub fn workloads(mut objects: Vec<Value>) -> Vec<Value> {
    objects.retain(|object| object["spec"]["template"]["spec"].is_object());
    objects
}

pub fn containers(pod: &Value) -> impl Iterator<Item = &Value> {
    items(&pod["initContainers"]).chain(items(&pod["containers"]))
}

pub fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

pub fn name(object: &Value) -> &str {
    object["metadata"]["name"].as_str().unwrap_or_default()
}
