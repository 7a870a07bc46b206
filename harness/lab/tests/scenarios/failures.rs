//! A handover that cannot succeed says why, in time, and needs nothing but a corrected input.
//! One whose fault passes goes on.

use std::time::Instant;

use anyhow::{Result, ensure};
use serde_json::json;
use tokio::runtime::Handle;

use crate::support::command::eventually;
use crate::support::inputs::Inputs;
use crate::support::kubernetes::Kubernetes;
use crate::support::stack::{Stack, text};

/// The time allowed for Terraform's own plan and bookkeeping.
const SLACK_SECONDS: u64 = 45;

/// The worst case: the wait Job cannot start, and the controller replaces itself with a broken pod.
pub async fn a_missing_image_is_named_and_correcting_it_suffices(stack: &mut Stack) -> Result<()> {
    stack.apply(&Inputs::default())?;
    // A port that nothing listens on keeps the pull on the node.
    let broken = Inputs::default().root("image_mirror", "localhost:9/nowhere");

    let error = failed_apply(stack, broken, 40, 40)?;

    ensure!(
        error.contains("localhost:9/nowhere/argoproj/argocd") && error.contains("ImagePull"),
        "{error}"
    );
    let controller = stack.kube.get("pod/argocd-application-controller-0")?;
    assert_eq!(controller["status"]["phase"], "Pending");
    assert_corrected(stack).await
}

pub async fn a_refused_object_is_named_and_correcting_it_suffices(stack: &mut Stack) -> Result<()> {
    let broken = Inputs::default().values(json!({ "extraObjects": [{
        "apiVersion": "v1",
        "kind": "Service",
        "metadata": { "name": "refused" },
        "spec": { "ports": [{ "port": 70000 }] },
    }, {
        "apiVersion": "v1",
        "kind": "Service",
        "metadata": { "name": "misspelt" },
        "spec": { "ports": [{ "port": 80 }], "selectr": {} },
    }] }));

    // No retry cures this, so it does not wait for the timeout.
    let error = failed_apply(stack, broken, 600, 75)?;

    ensure!(
        error.contains("\"refused\" is invalid") && error.contains("70000"),
        "{error}"
    );
    ensure!(error.contains("selectr: field not declared"), "{error}");
    // The failure is not forgotten: with the same inputs, a plan works and wants to try again.
    assert_eq!(
        stack.terraform.attempt("plan", &["-detailed-exitcode"])?.0,
        2
    );
    assert_corrected(stack).await
}

/// A quota stands in for the usual fault, a repo server that is replaced in the middle of a sync.
pub async fn a_passing_fault_costs_only_seconds(stack: &mut Stack) -> Result<()> {
    stack.apply(&Inputs::default())?;
    let late = json!({ "apiVersion": "v1", "kind": "Service", "metadata": { "name": "late" }, "spec": { "ports": [{ "port": 80 }] } });
    let inputs = Inputs::default().values(json!({ "extraObjects": [late] }));
    let (kube, runtime) = (Kubernetes(stack.cluster.clone()), Handle::current());
    kube.run(&["create", "quota", "full", "--hard=services=0"])?;
    let lift = std::thread::spawn(move || runtime.block_on(lift_the_quota_once_it_bites(&kube)));

    let applied = stack.apply(&inputs);

    let refused = lift.join().expect("it does not panic");
    applied?;
    // The Application's own policy would wait 40 s for the second try.
    let seconds = refused?.elapsed().as_secs();
    ensure!(seconds < 35, "the apply ended {seconds} s after the fault");
    ensure!(stack.kube.exists("service/late")?);
    Ok(())
}

async fn lift_the_quota_once_it_bites(kube: &Kubernetes) -> Result<Instant> {
    let refused = eventually("the quota has failed a sync", async || {
        let sync = &kube.get("application/argocd")?["status"]["operationState"];
        ensure!(text(&sync["message"])?.contains("exceeded quota"));
        Ok(Instant::now())
    })
    .await;
    kube.run(&["delete", "quota/full"])?;
    refused
}

fn failed_apply(stack: &mut Stack, inputs: Inputs, timeout: u64, within: u64) -> Result<String> {
    stack
        .terraform
        .configure(&inputs.root("handover_timeout", format!("{timeout}s")))?;
    let started = Instant::now();
    let error = stack.terraform.failed_apply()?;
    assert!(started.elapsed().as_secs() < within + SLACK_SECONDS);
    Ok(error)
}

async fn assert_corrected(stack: &mut Stack) -> Result<()> {
    stack.apply(&Inputs::default())?;
    stack
        .assert_status("the pipeline token", &stack.pipeline_token()?, 200)
        .await?;
    stack.terraform.assert_plan_is_empty()
}
