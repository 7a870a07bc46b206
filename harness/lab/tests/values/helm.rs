//! Helm itself, as the judge of what a file or a template means.

use std::fs;

use anyhow::{Result, ensure};
use argocd_stack_lab::Tools;
use serde_json::Value;
use tempfile::TempDir;

/// What `helm template` makes of a chart with this one template, and this values file.
pub fn render(template: &str, values: &str) -> Result<Value> {
    let chart = TempDir::new()?;
    let write = |name: &str, text: &str| fs::write(chart.path().join(name), text);
    fs::create_dir(chart.path().join("templates"))?;
    write("Chart.yaml", "apiVersion: v2\nname: echo\nversion: 1.0.0")?;
    write("templates/echo.yaml", template)?;
    write("given.yaml", values)?;
    let mut helm = Tools::install()?.command("helm");
    helm.current_dir(&chart);
    let output = helm.args(["template", ".", "-f", "given.yaml"]).output()?;
    let errors = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{errors}");
    Ok(yaml_serde::from_slice(&output.stdout)?)
}
