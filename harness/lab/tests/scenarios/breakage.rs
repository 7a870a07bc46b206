//! Inputs that Argo CD applies to itself, and that leave it unable to sync their correction.

use std::time::Duration;
use std::{fs, thread};

use anyhow::{Context, Result, ensure};
use serde_json::json;

use crate::support::command::eventually;
use crate::support::inputs::Inputs;
use crate::support::kubernetes::Kubernetes;
use crate::support::stack::Stack;

pub async fn a_broken_argo_cd_gets_its_fix(stack: &mut Stack) -> Result<()> {
    let sound = Inputs::default();
    let values = |values| sound.clone().values(values);
    // The plan refuses a bad controller.log.format, so the format comes from a key that takes any text.
    let log_format = |format: &str| {
        let key = "controller.repo.server.ca.cert.path";
        let reference =
            json!({ "configMapKeyRef": { "name": "argocd-cmd-params-cm", "key": key } });
        values(json!({
            "configs": { "params": { key: format } },
            "controller": { "env": [{ "name": "ARGOCD_APPLICATION_CONTROLLER_LOGFORMAT", "valueFrom": reference }] },
        }))
    };
    stack.apply(&log_format("text"))?;

    // The controller crashes on a parameter, which leaves its StatefulSet stuck.
    let crashing = log_format("prose");
    let error = fail_once(
        stack,
        &crashing,
        "pod/argocd-application-controller-0",
        // Not an exit code, which the old pod shows too as it ends.
        "\"restartCount\": 1",
    )?;
    ensure!(
        error.contains("Pod argocd-application-controller-0"),
        "{error}"
    );
    stack.apply(&sound).context("the controller")?;
    stack.assert_helm_owns_nothing("statefulset/argocd-application-controller")?;

    // The repo server is ready, and renders nothing.
    let strict = json!([{ "name": "GIT_ALLOW_PROTOCOL", "value": "https" }]);
    let strict = values(json!({ "repoServer": { "env": strict } }));
    let error = fail_once(
        stack,
        &strict,
        "application/argocd",
        "transport 'git' not allowed",
    )?;
    ensure!(error.contains("transport 'git' not allowed"), "{error}");
    stack.apply(&sound).context("the repo server")?;
    stack.assert_helm_owns_nothing("deployment/argocd-repo-server")?;

    // Redis is ready, and listens to nobody.
    let deaf = values(json!({ "redis": { "extraArgs": ["--bind", "127.0.0.1"] } }));
    stack.terraform.configure(&deaf)?;
    let error = stack.terraform.failed_apply()?;
    ensure!(error.contains("cannot use its Redis"), "{error}");
    stack.apply(&sound).context("Redis")?;
    eventually("Redis is back", async || {
        ensure!(stack.redis_works().await?);
        Ok(())
    })
    .await?;

    // The chart server crashes on a truncated archive.
    let archive = tempfile::Builder::new().suffix(".tgz").tempfile()?;
    fs::write(&archive, [0x1f, 0x8b, 0x08, 0])?;
    let truncated = sound
        .clone()
        .root("chart_source", json!({ "archive": archive.path() }));
    let error = fail_once(stack, &truncated, "pods", "\"exitCode\": 2")?;
    ensure!(error.contains("Pod argocd-chart-server"), "{error}");
    stack.apply(&sound).context("the chart server")?;
    stack.terraform.assert_plan_is_empty()
}

/// Applies until the object shows the symptom, and then brings the deadline forward. Returns the error.
fn fail_once(stack: &mut Stack, inputs: &Inputs, object: &str, symptom: &str) -> Result<String> {
    stack.terraform.configure(inputs)?;
    let kube = Kubernetes(stack.cluster.clone());
    thread::scope(|scope| {
        let apply = scope.spawn(|| stack.terraform.failed_apply());
        while !apply.is_finished() {
            let shown = kube.run(&["get", object, "--output=json"]);
            if shown.is_ok_and(|shown| shown.contains(symptom)) {
                kube.run(&[
                    "delete",
                    "jobs",
                    "--selector=app.kubernetes.io/instance=argocd-handover",
                ])?;
            }
            thread::sleep(Duration::from_secs(1));
        }
        apply.join().expect("the apply does not panic")
    })
}
