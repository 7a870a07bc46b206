//! Argo CD and the Helm provider render with Helm 3 today, and users may have Helm 4.

use std::fs;

use anyhow::Result;
use argocd_stack_lab::Tools;

use crate::render::*;

/// Each chart, with values that switch on what its defaults leave off. Three render only from
/// what they find in a cluster, so here they are only parsed.
const CHARTS: [(&str, &str); 8] = [
    ("adopted", ""),
    (
        "argocd",
        "{server: {ingress: {enabled: true}, autoscaling: null}, global: {env: [{name: A, value: '{{ .Release.Name }}'}]}}",
    ),
    (
        "argocd",
        "{bootstrapFor: argocd, redis-ha: {enabled: true}, global: {networkPolicy: {create: true}}}",
    ),
    (
        "handover",
        "{application: {automated: {prune: true}, checksums: {a: b}}, chartServer: {revision: r}}",
    ),
    ("handover-verdict", ""),
    ("handover-wait", "revision: '1'"),
    (
        "projects",
        "projects: {a: {destination_cluster: in-cluster, allowed_source_repos: ['*'], allowed_namespaces: [a]}}",
    ),
    ("teardown", ""),
];

#[test]
fn helm_4_renders_every_chart_as_helm_3_does() -> Result<()> {
    let tools = Tools::install()?;
    tools.require("helm-4")?;
    for (chart, values) in CHARTS {
        let with = |helm| template_chart(&mut tools.command(helm), chart, values, &[]);
        assert_eq!(with("helm-4")?, with("helm")?, "{chart}");
    }
    for entry in fs::read_dir(repository("charts"))? {
        let name = entry?.file_name();
        assert!(CHARTS.iter().any(|chart| name == chart.0), "{name:?}");
    }
    Ok(())
}
