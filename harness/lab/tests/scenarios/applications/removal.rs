//! Removing entries, with and without their workloads.

use anyhow::{Result, ensure};
use serde_json::json;

use super::site::{
    BALANCER, RESOURCES_FINALIZER, SHORT, Site, assert_says, balancer, cascading, config_map,
    object, project, with,
};
use crate::support::inputs::Inputs;
use crate::support::stack::Stack;

pub async fn workloads_go_only_in_a_cascade_and_what_hangs_is_named(
    stack: &mut Stack,
) -> Result<()> {
    // Given entries of each kind, and somebody's own Application in the project
    let site = Site::open(stack).await?;
    let inputs = site.inputs(Inputs::one_block());
    let child = object(
        "Application",
        "child",
        site.spec(json!([balancer("front")])),
    );
    let all = (inputs.clone())
        .root("projects", json!({ "shop": project() }))
        .root(
            "applications",
            json!({
                "kept": site.spec(json!([config_map("kept")])),
                "parent": cascading(site.spec(json!([child]))),
            }),
        )
        .root(
            "application_sets",
            json!({
                "kept": site.set("kept-too", json!([config_map("kept-too")])),
                "lost": cascading(site.set("lost", json!([config_map("lost")]))),
            }),
        );
    stack.apply(&all)?;
    let theirs = with(
        site.spec(json!([])),
        json!({ "project": "shop", "syncPolicy": null }),
    );
    stack.kube.apply(&object("Application", "theirs", theirs))?;
    let finalizer = json!({ "metadata": { "finalizers": [RESOURCES_FINALIZER] } });
    stack.kube.patch("application/kept", &finalizer)?;

    // Replacing the release removes nothing
    let release = "-replace=module.argocd.module.applications.helm_release.objects[0]";
    let parent = stack.kube.get("application/parent")?["metadata"]["uid"].take();
    stack.terraform.run("apply", &["-auto-approve", release])?;
    ensure!(stack.kube.get("application/parent")?["metadata"]["uid"] == parent);
    stack.kube.patch("application/kept", &finalizer)?;

    // When all entries are removed, a workload that hangs is named
    let none = inputs.root("handover_timeout", SHORT);
    stack.terraform.configure(&none)?;
    let error = stack.terraform.failed_apply()?;
    let hanging = format!("ConfigMap delivered/front: waits for the finalizer {BALANCER}");
    assert_says(
        &error,
        &["Application child: It is being deleted", &hanging],
    )?;

    // A later apply finishes that, and refuses the project while it is in use
    site.release("front")?;
    assert_says(
        &stack.terraform.failed_apply()?,
        &["AppProject shop", "still use it: theirs."],
    )?;
    assert_eq!(site.deployed()?, ["kept", "kept-too"]);
    stack.kube.run(&["delete", "application/theirs"])?;
    stack.apply(&none)?;
    let left = stack
        .kube
        .run(&["get", "applications,applicationsets", "--output=name"])?;
    assert_eq!(left.trim(), "application.argoproj.io/argocd");
    ensure!(!stack.kube.exists("appproject/shop")?);
    stack.terraform.assert_plan_is_empty()?;
    site.close()
}

pub async fn with_two_blocks_a_destroy_that_hangs_leaves_argo_cd_running(
    stack: &mut Stack,
) -> Result<()> {
    let site = Site::open(stack).await?;
    let shop = cascading(site.spec(json!([balancer("front")])));
    let inputs = site.inputs(Inputs::default());
    stack.apply(&inputs)?;
    let inputs = inputs.root("applications", json!({ "shop": shop }));
    stack.apply(&inputs.clone().root("handover_timeout", SHORT))?;

    let (code, printed) = stack.terraform.attempt("destroy", &["-auto-approve"])?;

    let error = printed.split_whitespace().collect::<Vec<_>>().join(" ");
    ensure!(code == 1, "{printed}");
    assert_says(
        &error,
        &[&format!(
            "ConfigMap delivered/front waits for the finalizer {BALANCER}"
        )],
    )?;
    ensure!(
        stack
            .kube
            .pods()?
            .contains_key("argocd-application-controller")
    );

    // An apply brings the entry back, and a second destroy waits for it again
    site.release("front")?;
    stack.apply(&inputs)?;
    assert_eq!(site.deployed()?, ["front"]);
    let controller = site.release_slowly("front");
    stack.destroy()?;
    controller.join().expect("no panic")?;
    ensure!(site.deployed()?.is_empty());
    site.close()
}
