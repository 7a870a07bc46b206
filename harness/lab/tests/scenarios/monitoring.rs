//! The dashboard and alerts against the metrics of a running Argo CD.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use regex::Regex;

use crate::support::command::eventually;
use crate::support::inputs::Inputs;
use crate::support::stack::{Stack, text};

const METRICS_SERVICES: [&str; 3] = [
    "argocd-application-controller-metrics:8082",
    "argocd-server-metrics:8083",
    "argocd-repo-server-metrics:8084",
];

pub async fn the_dashboard_and_alerts_name_exposed_metrics(stack: &mut Stack) -> Result<()> {
    stack.apply(&Inputs::default())?;
    // Counters appear with their first use.
    stack.self_sync().await?;

    let dashboard =
        text(&stack.kube.get("configmap/argocd-dashboard-global")?["data"]["argocd-global.json"])?;
    let values = text(&stack.kube.get("application/argocd")?["spec"]["source"]["helm"]["values"])?;
    let alerts =
        yaml_serde::from_str::<serde_json::Value>(&values)?["controller"]["metrics"]["rules"]
            .to_string();
    let metric = Regex::new(r"\b(argocd|grpc|go|process|workqueue)_[a-z_]+")?;
    let names = |text: &str| {
        metric
            .find_iter(text)
            .map(|name| name.as_str().to_owned())
            .collect::<BTreeSet<_>>()
    };
    let queried = &names(&dashboard) | &names(&alerts);
    assert!(queried.len() > 3 && names(&alerts).contains("argocd_app_info"));

    eventually("every queried metric is exposed", async || {
        let mut exposed = BTreeSet::new();
        for service in METRICS_SERVICES {
            let path = format!("/api/v1/namespaces/argocd/services/{service}/proxy/metrics");
            exposed.extend(names(&stack.kube.run(&["get", "--raw", &path])?));
        }
        ensure!(
            queried.is_subset(&exposed),
            "missing: {:?}",
            &queried - &exposed
        );
        Ok(())
    })
    .await
}
