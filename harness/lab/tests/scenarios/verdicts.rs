//! An apply is green only if Argo CD works, and a red one names the cause without delay.

use std::fs;
use std::time::Instant;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use crate::support::command::Succeed;
use crate::support::inputs::Inputs;
use crate::support::stack::Stack;

/// A minute for the wait, and the rest for Terraform's plan and the rollout that shows the fault.
const PROMPTLY: u64 = 100;

pub async fn a_source_that_renders_nothing_prunes_nothing(stack: &mut Stack) -> Result<()> {
    stack.apply(&Inputs::default())?;
    let pods = stack.kube.pods()?;
    let chart = tempfile::tempdir()?;
    let description = "{apiVersion: v2, name: empty, version: 1.0.0}";
    fs::write(chart.path().join("Chart.yaml"), description)?;
    let mut helm = stack.cluster.command("helm");
    helm.args(["package", "."]).current_dir(&chart).succeed()?;
    let archive = json!({ "archive": chart.path().join("empty-1.0.0.tgz") });

    let error = fails_promptly(stack, Inputs::default().root("chart_source", archive))?;

    ensure!(
        error.contains("renders no object") && error.contains("allow_empty"),
        "{error}"
    );
    stack.apply(&Inputs::default())?;
    assert_eq!(stack.kube.replaced_since(&pods)?, ["argocd-chart-server"]);
    Ok(())
}

pub async fn a_redis_out_of_reach_fails_the_apply(stack: &mut Stack) -> Result<()> {
    stack.apply(&Inputs::default())?;
    let external = Inputs::default().values(json!({
        "redis": { "enabled": false },
        "externalRedis": { "host": "redis.nowhere.svc.cluster.local" },
    }));

    let error = fails_promptly(stack, external)?;

    ensure!(
        error.contains("cannot use its Redis") && error.contains("redis.nowhere"),
        "{error}"
    );
    stack.apply(&Inputs::default())?;
    ensure!(stack.redis_works().await?);
    Ok(())
}

pub async fn a_first_handover_that_does_not_render_quotes_helm(stack: &mut Stack) -> Result<()> {
    stack.apply(&Inputs::default())?;
    let only_the_final_module = ["-auto-approve", "-target=module.argocd"];
    stack.terraform.run("destroy", &only_the_final_module)?;
    let unrenderable = Inputs::default().values(json!({ "extraObjects": [{
        "apiVersion": "v1",
        "kind": "ConfigMap",
        "metadata": { "name": "{{.metadata.annotations.x}}" },
    }] }));

    let error = fails_promptly(stack, unrenderable)?;

    ensure!(error.contains("nil pointer evaluating"), "{error}");
    stack.apply(&Inputs::default())
}

pub async fn a_degraded_child_is_named_with_its_message(stack: &mut Stack) -> Result<()> {
    // Given a failed Job of Argo CD's own, and another under a child Application
    stack.apply(&Inputs::default())?;
    stack.kube.apply(&failing_job("tenants-job"))?;
    let child = json!({
        "apiVersion": "argoproj.io/v1alpha1",
        "kind": "Application",
        // Argo CD then leaves the status as it is written here.
        "metadata": { "name": "tenant", "annotations": { "argocd.argoproj.io/skip-reconcile": "true" } },
        "spec": { "project": "default", "destination": { "name": "in-cluster" } },
        "status": {
            "health": { "status": "Degraded" },
            "resources": [{ "group": "batch", "version": "v1", "kind": "Job", "namespace": "argocd", "name": "tenants-job" }],
        },
    });
    let inputs =
        Inputs::default().values(json!({ "extraObjects": [failing_job("own-job"), child] }));
    stack
        .terraform
        .configure(&inputs.root("handover_timeout", "20s"))?;

    let error = stack.terraform.failed_apply();

    stack.kube.run(&["delete", "job/tenants-job"])?;
    let error = error?;
    for expected in [
        "Job own-job: DeadlineExceeded: Job was active longer",
        "Application tenant: Degraded",
        "Job tenants-job: DeadlineExceeded",
    ] {
        ensure!(error.contains(expected), "{error}");
    }
    stack.apply(&Inputs::default())
}

/// The Helm provider may one day be built on Helm 4, which goes on waiting for a deleted hook.
pub async fn the_wait_ends_under_helm_4(stack: &mut Stack) -> Result<()> {
    // Given a handover whose wait has not started
    stack.apply(&Inputs::default())?;
    let labelled = Inputs::default().root("argocd_labels", json!({ "helm": "4" }));
    stack.terraform.configure(&labelled)?;
    let only_the_handover = "-target=module.argocd.helm_release.handover";
    stack
        .terraform
        .run("apply", &["-auto-approve", only_the_handover])?;
    let timer = stack.kube.run(&["get", "jobs", "--output=name"])?;
    let revision = timer.trim().rsplit('-').next().unwrap_or_default();

    argocd_stack_lab::Tools::install()?.require("helm-4")?;
    let helm = |arguments: &[&str]| {
        let mut helm = stack.cluster.command("helm-4");
        helm.current_dir(stack.terraform.directory().join("../../charts"));
        helm.arg("--namespace=argocd").args(arguments).succeed()
    };
    let revision = format!("--set-string=revision={revision}");
    let waited = helm(&[
        "install",
        "four",
        "./handover-wait",
        "--timeout=45s",
        &revision,
    ]);

    helm(&["uninstall", "four"])?;
    waited?;
    assert_eq!(
        stack.kube.get("cm/argocd-handover")?["data"]["outcome"],
        "synced"
    );
    stack.apply(&Inputs::default())
}

/// Runs no pod, so only its own status tells what is wrong.
fn failing_job(name: &str) -> Value {
    json!({
        "apiVersion": "batch/v1",
        "kind": "Job",
        "metadata": { "name": name },
        "spec": {
            "parallelism": 0,
            "completions": 1,
            "activeDeadlineSeconds": 1,
            "template": { "spec": { "restartPolicy": "Never", "containers": [{ "name": "none", "image": "none" }] } },
        },
    })
}

fn fails_promptly(stack: &mut Stack, inputs: Inputs) -> Result<String> {
    let timeout = format!("{PROMPTLY}s");
    stack
        .terraform
        .configure(&inputs.root("handover_timeout", timeout))?;
    let started = Instant::now();
    let error = stack.terraform.failed_apply()?;
    let seconds = started.elapsed().as_secs();
    ensure!(seconds < PROMPTLY, "it failed after {seconds} s: {error}");
    Ok(error)
}
