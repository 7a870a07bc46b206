//! `modules/monitoring`, through Terraform and the chart, and then through Prometheus's own checks.

use std::fs;

use anyhow::Result;
use argocd_stack_lab::Tools;
use serde_json::{Value, json};

use crate::render::*;

fn render_monitoring() -> Result<Manifests> {
    let state = tempfile::tempdir()?;
    let terraform = |arguments: &[&str]| {
        let mut command = Tools::install()?.command("terraform");
        command
            .current_dir(repository("modules/monitoring"))
            .env("TF_DATA_DIR", state.path());
        succeed(
            command
                .args(arguments)
                .arg(format!("-state={}", state.path().join("state").display())),
        )
    };
    terraform(&["apply", "-auto-approve"])?;
    let outputs: Value = serde_json::from_str(&terraform(&["output", "-json"])?)?;
    let values = json!({
        "extraObjects": [outputs["dashboard"]["value"]],
        "controller": {"metrics": {"enabled": true, "rules": {"enabled": true, "spec": outputs["rules"]["value"]}}},
    });
    let chart = render(&values.to_string())?;
    assert_eq!(
        chart.data("argocd-dashboard-global"),
        &outputs["dashboard"]["value"]["data"]
    );
    Ok(chart)
}

fn promtool(arguments: &[&str], rules: &Value) -> Result<String> {
    let tools = Tools::install()?;
    tools.require("promtool")?;
    let directory = tempfile::tempdir()?;
    fs::write(directory.path().join("rules.json"), rules.to_string())?;
    fs::write(
        directory.path().join("alerts.yaml"),
        include_str!("alerts.yaml"),
    )?;
    succeed(
        tools
            .command("promtool")
            .current_dir(&directory)
            .args(arguments),
    )
}

#[test]
fn the_alerts_fire_on_time_and_name_the_application() -> Result<()> {
    let chart = render_monitoring()?;
    let printed = promtool(
        &["test", "rules", "alerts.yaml"],
        &chart.get("PrometheusRule", CONTROLLER)["spec"],
    )?;
    assert!(printed.contains("SUCCESS"), "{printed}");
    Ok(())
}

#[test]
fn grafana_can_find_the_dashboard_and_prometheus_can_parse_its_queries() -> Result<()> {
    let chart = render_monitoring()?;
    let config_map = chart.get("ConfigMap", "argocd-dashboard-global");
    assert_eq!(config_map["metadata"]["labels"]["grafana_dashboard"], "1");
    let dashboard: Value = serde_json::from_str(text(&config_map["data"]["argocd-global.json"]))?;
    assert_eq!(
        [&dashboard["title"], &dashboard["uid"]],
        ["Argo CD", "LCAgc9rWz"]
    );

    let as_rule = |panel: &Value| {
        let query = text(&panel["targets"][0]["expr"]).replace("$__rate_interval", "5m");
        json!({"record": format!("panel:{}", panel["id"]), "expr": query})
    };
    let rules: Vec<_> = items(&dashboard["panels"]).iter().map(as_rule).collect();
    assert!(!rules.is_empty());
    let printed = promtool(
        &["check", "rules", "rules.json"],
        &json!({"groups": [{"name": "dashboard", "rules": rules}]}),
    )?;
    assert!(
        printed.contains(&format!("{} rules found", rules.len())),
        "{printed}"
    );
    Ok(())
}
