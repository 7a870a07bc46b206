//! Serves the fixture's repository from inside the cluster, with the module's own script.

use std::path::Path;

use anyhow::Result;
use serde_json::json;

use super::old_install::{SHOP, VERSION};
use crate::support::command::Succeed;
use crate::support::stack::Stack;

/// The old Argo CD's image, which the node has anyway.
pub fn image(stack: &Stack) -> String {
    let mirror = json!(stack.cluster.image_mirror());
    let registry = mirror.as_str().unwrap_or("quay.io");
    format!("{registry}/argoproj/argocd:{VERSION}")
}

pub fn serve_repository(stack: &Stack, directory: &Path) -> Result<()> {
    let in_directory = |program: &str, arguments: &[&str]| {
        stack
            .cluster
            .command(program)
            .current_dir(directory)
            .args(arguments)
            .succeed()
    };
    in_directory("tar", &["-czf", "chart.tgz", "repository"])?;
    stack.kube.run(&["create", "namespace", SHOP])?;
    let files = "--from-file=chart.tgz,../charts/handover/files/serve-chart.sh";
    in_directory(
        "kubectl",
        &[
            "-n",
            SHOP,
            "create",
            "configmap",
            "git",
            files,
            "--from-literal=revision=v1",
        ],
    )?;

    let pod = json!({
        "terminationGracePeriodSeconds": 0,
        "volumes": [{ "name": "input", "configMap": { "name": "git" } }, { "name": "tmp", "emptyDir": {} }],
        "containers": [{
            "name": "git",
            "image": image(stack),
            "args": ["bash", "/input/serve-chart.sh"],
            "startupProbe": { "tcpSocket": { "port": 9418 }, "periodSeconds": 1, "failureThreshold": 120 },
            "volumeMounts": [{ "name": "input", "mountPath": "/input" }, { "name": "tmp", "mountPath": "/tmp" }],
        }],
    });
    let labels = json!({ "app": "git" });
    let deployment = json!({
        "apiVersion": "apps/v1", "kind": "Deployment", "metadata": { "name": "git" },
        "spec": { "selector": { "matchLabels": labels }, "template": { "metadata": { "labels": labels }, "spec": pod } },
    });
    let mut create = stack
        .kube
        .kubectl(&["create", "--filename=-", "--namespace", SHOP]);
    create.input(&deployment.to_string())?.succeed()?;
    stack
        .kube
        .run(&[
            "expose",
            "deployment/git",
            "--port=9418",
            "--namespace",
            SHOP,
        ])
        .map(drop)
}
