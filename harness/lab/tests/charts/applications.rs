//! What the entries' charts make of the last apply's report, and of the objects that hold an apply up.

use anyhow::Result;
use serde_json::{Value, json};

use crate::api_server::{LOOK_UP, render_over, with_cluster};
use crate::render::{template_chart, text, yaml};

fn report(data: Value) -> Value {
    json!({ "apiVersion": "v1", "kind": "ConfigMap", "metadata": { "name": "argocd-applications" }, "data": data })
}

#[test]
fn a_removal_is_remembered_until_it_has_ended_or_the_entry_is_back() -> Result<()> {
    for (outcome, expected) in [
        ("done", "{Application/left: false}"),
        (
            "pending",
            "{Application/left: false, Application/hangs: true}",
        ),
    ] {
        let cluster = [report(json!({
            "outcome": outcome,
            "entries": r#"{"Application/left":false}"#,
            "removed": r#"{"Application/hangs":true,"Application/back":true}"#,
        }))];
        let values = "objects: {Application/back: {cascade: false}}";

        let rendered = render_over("helm", "applications", values, &cluster)?;

        let removed = &rendered.data("argocd-applications")["removed"];
        assert_eq!(yaml(text(removed)), yaml(expected), "{outcome}");
    }
    Ok(())
}

#[test]
fn the_verdict_names_failing_objects_of_this_cluster_only() {
    let application = |name: &str, cluster: &str, deleted: Value| {
        let deployment =
            yaml("{group: apps, version: v1, kind: Deployment, namespace: gitops, name: front}");
        json!({
            "apiVersion": "argoproj.io/v1alpha1", "kind": "Application",
            "metadata": { "name": name, "deletionTimestamp": deleted },
            "spec": { "destination": { "name": cluster, "namespace": "gitops" } },
            "status": { "health": { "status": "Degraded" }, "resources": [deployment] },
        })
    };
    let reasons = ["remote", "shop", "old"]
        .map(|it| json!({ "key": format!("Application/{it}"), "why": "No." }));
    let cluster = [
        report(json!({ "outcome": "pending", "reasons": json!(reasons).to_string() })),
        application("remote", "staging", Value::Null),
        application("shop", "in-cluster", Value::Null),
        application("old", "in-cluster", "2030-01-01T00:00:00Z".into()),
        yaml("
            apiVersion: apps/v1
            kind: Deployment
            metadata: {name: front, deletionTimestamp: '2030-01-01T00:00:00Z', finalizers: [example.test/slow]}
            status: {conditions: [{type: Progressing, status: 'False', reason: Late, message: timed out}]}"),
    ];

    let flags = [&LOOK_UP[..], &["--api-versions=apps/v1/Deployment"]].concat();
    let verdict = with_cluster("helm", &cluster, |helm| {
        template_chart(
            helm,
            "handover-verdict",
            "applications: {revision: '1'}",
            &flags,
        )
    });

    let message = verdict.expect_err("a failure").to_string();
    let expected = "
- Application remote: No.
- Application shop: No.
  - Deployment front: Late: timed out
- Application old: No.
  - Deployment gitops/front: waits for the finalizer example.test/slow
";
    assert!(message.contains(expected), "{message}");
}
