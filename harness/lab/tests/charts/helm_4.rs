//! Argo CD and the Helm provider render with Helm 3 today, and users may have Helm 4.

use std::fs;

use anyhow::Result;
use argocd_stack_lab::Tools;
use serde_json::{Value, json};

use crate::api_server::render_over;
use crate::render::*;

/// Each chart that renders without a cluster, with values that switch on what its defaults leave off.
const CHARTS: [(&str, &str); 8] = [
    (
        "applications",
        "objects: {Application/a: {kind: Application, name: a, cascade: true, spec: {project: '{{ a }}'}}}",
    ),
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
    (
        "projects",
        "projects: {a: {destination_cluster: in-cluster, allowed_source_repos: ['*'], allowed_namespaces: [a]}}",
    ),
    ("secrets", "secrets: {argocd-secret: {a: b}}"),
    ("teardown", ""),
    (
        "tokens",
        "wanted: {inState: false, lifetimeSeconds: 3600, accounts: {ci: {secret: argocd-token-ci}}}",
    ),
];
/// These render only from what they find in a cluster. Each has a test of its own below.
const CHARTS_THAT_READ_THE_CLUSTER: [&str; 2] = ["handover-verdict", "handover-wait"];

#[test]
fn helm_4_renders_every_chart_as_helm_3_does() -> Result<()> {
    let tools = Tools::install()?;
    tools.require("helm-4")?;
    for (chart, values) in CHARTS {
        let with = |helm| template_chart(&mut tools.command(helm), chart, values, &[]);
        let expected = with("helm")?;
        assert!(!expected.0.is_empty(), "{chart} renders nothing");
        assert_eq!(with("helm-4")?, expected, "{chart}");
    }
    let tested = [
        &CHARTS.map(|chart| chart.0)[..],
        &CHARTS_THAT_READ_THE_CLUSTER,
    ]
    .concat();
    for entry in fs::read_dir(repository("charts"))? {
        let name = entry?.file_name();
        assert!(tested.iter().any(|chart| name == *chart), "{name:?}");
    }
    Ok(())
}

#[test]
fn only_under_helm_4_the_wait_job_stops_itself_before_the_timer() -> Result<()> {
    let timer = yaml(
        "
        apiVersion: batch/v1
        kind: Job
        metadata: {name: argocd-handover-timer-1, uid: u, creationTimestamp: '1970-01-01T00:01:40Z'}
        spec:
          activeDeadlineSeconds: 900
          template:
            metadata: {labels: {app: wait, job-name: timer}, annotations: {a: b}}
            spec: {containers: [{name: wait, env: [{name: HOME, value: /tmp}]}]}",
    );
    let cluster = [
        timer,
        config_map("argocd-handover", json!({"outcome": "pending"})),
    ];
    let [helm_3, helm_4] =
        both_helms()?.map(|helm| render_over(helm, "handover-wait", "revision: '1'", &cluster));

    let mut expected = helm_3?.get("Job", "argocd-handover-wait-1").clone();
    let env = &mut expected["spec"]["template"]["spec"]["containers"][0]["env"];
    assert_eq!(*env, yaml("[{name: HOME, value: /tmp}]"));
    *env = yaml("[{name: HOME, value: /tmp}, {name: STOP_AT, value: '992'}]");
    assert_eq!(helm_4?.0, [expected]);
    Ok(())
}

#[test]
fn both_helms_record_a_finished_handover_alike() -> Result<()> {
    let mut settings = config_map("argocd-cm", json!({"url": "https://argocd.example.test"}));
    settings["metadata"]["labels"] = json!({"app.kubernetes.io/part-of": "argocd"});
    let report = config_map("argocd-handover", json!({"outcome": "synced"}));
    let cluster = [settings, report, application(json!({}))];
    let [helm_3, helm_4] =
        both_helms()?.map(|helm| render_over(helm, "handover-verdict", "revision: '1'", &cluster));

    let expected = helm_3?;
    let recorded = yaml(text(&expected.data("argocd-handover-record")["objects"]));
    assert_eq!(recorded["ConfigMap/argocd-cm"]["data"], cluster[0]["data"]);
    assert_eq!(helm_4?, expected);
    Ok(())
}

#[test]
fn both_helms_say_why_a_handover_did_not_finish() -> Result<()> {
    let status = json!({"conditions": [{"type": "ComparisonError", "message": "no such path"}]});
    let report = config_map("argocd-handover", json!({"outcome": "pending"}));
    let cluster = [report, application(status)];
    for helm in both_helms()? {
        let verdict = render_over(helm, "handover-verdict", "revision: '1'", &cluster);
        let message = verdict.expect_err("a failure").to_string();
        assert!(
            message.contains("- ComparisonError: no such path"),
            "{helm}: {message}"
        );
    }
    Ok(())
}

fn both_helms() -> Result<[&'static str; 2]> {
    Tools::install()?.require("helm-4")?;
    Ok(["helm", "helm-4"])
}

fn config_map(name: &str, data: Value) -> Value {
    json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name}, "data": data})
}

fn application(status: Value) -> Value {
    json!({"apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": {"name": "argocd", "uid": "u"}, "status": status})
}
