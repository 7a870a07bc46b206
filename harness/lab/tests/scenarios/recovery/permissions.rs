//! `doctor` with less than it needs.

use std::time::Instant;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use crate::support::cli::argocd_stack;
use crate::support::stack::Stack;

/// As an account that may only view, which leaves out Secrets.
pub fn missing_permissions_are_named(stack: &Stack) -> Result<()> {
    stack.kube.run(&["create", "serviceaccount", "viewer"])?;
    stack.kube.run(&[
        "create",
        "rolebinding",
        "viewer",
        "--clusterrole=view",
        "--serviceaccount=argocd:viewer",
    ])?;
    let mut config: Value = serde_json::from_str(&stack.kube.run(&[
        "config",
        "view",
        "--raw",
        "--minify",
        "--output=json",
    ])?)?;
    config["users"][0]["user"] =
        json!({ "token": stack.kube.run(&["create", "token", "viewer"])?.trim() });
    let directory = tempfile::tempdir()?;
    std::fs::write(directory.path().join("viewer"), config.to_string())?;
    let started = Instant::now();
    let output = argocd_stack(&stack.cluster)?
        .current_dir(&directory)
        .args(["doctor", "--json", "--kubeconfig=viewer"])
        .output()?;
    ensure!(started.elapsed().as_secs() < 10);
    stack
        .kube
        .run(&["delete", "rolebinding/viewer", "serviceaccount/viewer"])?;

    let report: Value = serde_json::from_slice(&output.stdout)?;
    ensure!(
        report["findings"]
            .to_string()
            .contains("may not list secrets"),
        "{report:#}"
    );
    ensure!(
        report["passed"].to_string().contains("workload-not-ready"),
        "{report:#}"
    );
    ensure!(
        report["skipped"].to_string().contains("release-pending"),
        "{report:#}"
    );
    Ok(())
}
