//! What a failed apply says, and what does not fail one.

use std::time::Instant;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::site::{SHORT, Site, assert_says, config_map, object, with};
use crate::support::inputs::Inputs;
use crate::support::stack::Stack;

/// A minute for the wait, and the rest for Terraform's plan.
const PROMPTLY: u64 = 90;

pub async fn a_wrong_source_fails_promptly_and_blocks_no_other_apply(
    stack: &mut Stack,
) -> Result<()> {
    let site = Site::open(stack).await?;
    let inputs = site.inputs(Inputs::one_block());
    stack.apply(&inputs)?;
    let handover = stack.kube.get("configmap/argocd-handover")?;
    let having = |applications: Value| inputs.clone().root("applications", applications);
    let shop = site.spec(json!([config_map("shop")]));
    let lost = with(shop.clone(), json!({ "source": { "path": "absent" } }));
    let parent = site.spec(json!([object("Application", "child", lost.clone())]));

    // A child's wrong path and a chart that does not render are both named
    let broken = json!({ "parent": parent, "shop": site.spec(Value::Null) });
    stack.terraform.configure(&having(broken))?;
    let started = Instant::now();
    let error = stack.terraform.failed_apply()?;
    ensure!(started.elapsed().as_secs() < PROMPTLY, "too late: {error}");
    assert_says(
        &error,
        &["Application shop: ComparisonError", "give objects"],
    )?;

    // The next apply waits again for what was not corrected
    stack
        .terraform
        .configure(&having(json!({ "parent": parent, "shop": shop })))?;
    let error = stack.terraform.failed_apply()?;
    assert_says(
        &error,
        &[
            "Application child: ComparisonError",
            "absent: app path does not exist",
        ],
    )?;
    ensure!(!error.contains("Application shop"), "{error}");

    // Broken Applications block nothing if they opt out, are manual or were not changed. A deleted one comes back.
    stack.kube.run(&["delete", "application/shop"])?;
    let mut applications = json!({
        "parent": with(parent, json!({ "wait": false })),
        "manual": with(lost, json!({ "syncPolicy": null })),
        "shop": shop,
    });
    stack.apply(&having(applications.clone()))?;
    stack.assert_synced_and_healthy("shop")?;
    stack.kube.run(&["delete", "application/shop"])?;
    applications["parent"]["wait"] = true.into();
    stack.apply(&having(applications))?;
    assert_says(&stack.terraform.transcript, &["Application/shop is gone"])?;
    stack.assert_synced_and_healthy("shop")?;

    // None of this has run the handover again
    ensure!(stack.kube.get("configmap/argocd-handover")? == handover);
    stack.apply(&Inputs::one_block())?;
    stack.kube.run(&["delete", "application/child"])?;
    site.close()
}

pub async fn a_failing_object_is_named_and_its_correction_is_synced(
    stack: &mut Stack,
) -> Result<()> {
    let site = Site::open(stack).await?;
    let inputs = site.inputs(Inputs::one_block());
    stack.apply(&inputs)?;
    let server = stack.kube.get("deployment/argocd-server")?;
    let image = &server["spec"]["template"]["spec"]["containers"][0]["image"];
    let running = |container: Value| {
        let sound = json!({ "name": "main", "image": image, "command": ["sleep", "infinity"] });
        let labels = json!({ "app": "shop" });
        let pod =
            json!({ "terminationGracePeriodSeconds": 0, "containers": [with(sound, container)] });
        let deployment = json!({
            "apiVersion": "apps/v1", "kind": "Deployment", "metadata": { "name": "shop" },
            "spec": { "selector": { "matchLabels": labels }, "template": { "metadata": { "labels": labels }, "spec": pod } },
        });
        let shop = site.spec(json!([deployment]));
        inputs.clone().root("applications", json!({ "shop": shop }))
    };

    stack
        .terraform
        .configure(&running(json!({ "name": "Not A Name" })))?;
    let error = stack.terraform.failed_apply()?;
    assert_says(
        &error,
        &["Application shop", r#"Deployment.apps "shop" is invalid"#],
    )?;

    // Argo CD is still retrying that sync, so the next apply must end it to get this far
    let missing = running(json!({ "image": "absent", "imagePullPolicy": "Never" }));
    stack
        .terraform
        .configure(&missing.root("handover_timeout", SHORT))?;
    let error = stack.terraform.failed_apply()?;
    assert_says(
        &error,
        &[
            "Application shop: It is Synced and Progressing",
            "container main: ErrImageNeverPull",
        ],
    )?;

    stack.apply(&running(json!({})))?;
    assert_eq!(
        site.field("deployment/shop", ".status.updatedReplicas")?,
        "1"
    );
    stack.assert_synced_and_healthy("shop")?;
    stack.apply(&Inputs::one_block())?;
    site.close()
}
