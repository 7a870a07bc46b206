//! Objects that exist already become entries in place.

use std::fs;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::site::{RESOURCES_FINALIZER, Site, assert_says, config_map, object, project, with};
use crate::support::command::{Succeed, eventually};
use crate::support::inputs::Inputs;
use crate::support::stack::{Stack, text};

pub async fn applications_and_projects_are_taken_over_in_one_apply(
    stack: &mut Stack,
) -> Result<()> {
    // Given Applications from extraObjects, Helm and kubectl, in a project from argocd_projects
    let site = Site::open(stack).await?;
    let spec = |name: &str| {
        with(
            site.spec(json!([config_map(name)])),
            json!({ "project": "shop" }),
        )
    };
    let old = |name: &str| {
        let extras = json!({ "metadata": { "finalizers": [RESOURCES_FINALIZER] }, "spec": { "revisionHistoryLimit": 3 } });
        with(object("Application", name, spec(name)), extras)
    };
    let inputs = site.inputs(Inputs::one_block());
    let before = inputs.clone().root("argocd_projects", bootstrap_project());
    stack.apply(&before.values(json!({ "extraObjects": [old("extra")] })))?;
    stack.kube.apply(&old("manual"))?;
    let chart = tempfile::tempdir()?;
    fs::create_dir(chart.path().join("templates"))?;
    fs::write(
        chart.path().join("Chart.yaml"),
        "{apiVersion: v2, name: apps, version: 1.0.0}",
    )?;
    fs::write(
        chart.path().join("templates/app.yaml"),
        old("helm").to_string(),
    )?;
    let cluster = stack.cluster.clone();
    let helm = |arguments: &[&str]| {
        let mut helm = cluster.command("helm");
        helm.current_dir(&chart)
            .arg("--namespace=argocd")
            .args(arguments)
            .succeed()
    };
    helm(&["install", "apps", "."])?;
    let workloads = || site.field("configmaps", ".items[*].metadata.uid");
    eventually("all are deployed", async || {
        ensure!(site.deployed()? == ["extra", "helm", "manual"]);
        Ok(())
    })
    .await?;
    let (objects, deployed) = (uids(stack)?, workloads()?);

    // When one apply makes entries of them all, and closes the project default
    let applications =
        json!({ "extra": spec("extra"), "helm": spec("helm"), "manual": spec("manual") });
    let inputs = inputs.root("applications", applications);
    let with_roles = |roles: Value| {
        let shop = with(project(), json!({ "roles": roles }));
        inputs
            .clone()
            .root("projects", json!({ "shop": shop, "default": {} }))
    };
    stack.apply(&with_roles(json!([{ "name": "ci" }])))?;

    // Then each is the same object, with the entry's spec
    ensure!(uids(stack)? == objects && workloads()? == deployed);
    for name in ["extra", "helm", "manual"] {
        let application = stack.kube.get(&format!("application/{name}"))?;
        assert_eq!(application["spec"], spec(name));
        ensure!(application["metadata"]["finalizers"].is_null());
    }
    assert_eq!(stack.kube.get("appproject/default")?["spec"], json!({}));
    ensure!(stack.kube.get("appproject/shop")?["spec"]["clusterResourceWhitelist"].is_null());

    // And neither a role's token nor a workload is lost when the roles change and the old release goes
    let path = "/api/v1/projects/shop/roles/ci/token";
    let token = text(
        &stack
            .api
            .post(path, Some(&stack.pipeline_token()?), &json!({}))
            .await?
            .body["token"],
    )?;
    helm(&["uninstall", "apps"])?;
    stack.apply(&with_roles(
        json!([{ "name": "first" }, { "name": "ci", "groups": ["shop"] }]),
    ))?;
    stack.assert_status("the role's token", &token, 200).await?;
    stack.assert_synced_and_healthy("helm")?;
    ensure!(workloads()? == deployed);

    stack.apply(&Inputs::one_block())?;
    assert_eq!(
        stack.kube.get("appproject/default")?["spec"]["sourceRepos"],
        json!(["*"])
    );
    ensure!(!stack.kube.exists("application/extra")? && !stack.kube.exists("appproject/shop")?);
    site.close()
}

pub async fn with_two_blocks_a_project_moves_in_two_applies(stack: &mut Stack) -> Result<()> {
    let site = Site::open(stack).await?;
    let shop = with(
        site.spec(json!([config_map("shop")])),
        json!({ "project": "shop" }),
    );
    let inputs = site
        .inputs(Inputs::default())
        .root("applications", json!({ "shop": shop }));
    let in_bootstrap = |inputs: &Inputs| {
        inputs
            .clone()
            .bootstrap("argocd_projects", bootstrap_project())
    };
    stack.apply(&in_bootstrap(&inputs))?;
    let objects = uids(stack)?;
    let moved = inputs.root("projects", json!({ "shop": project() }));

    // The bootstrap cannot know where the project goes, so it says how to move it
    stack.terraform.configure(&moved)?;
    assert_says(
        &stack.terraform.failed_apply()?,
        &["still use it: shop.", "add it there and apply"],
    )?;
    stack.apply(&in_bootstrap(&moved))?;
    stack.apply(&moved)?;

    ensure!(uids(stack)? == objects);
    assert_eq!(stack.kube.get("appproject/shop")?["spec"], project());
    stack.assert_synced_and_healthy("shop")?;
    stack.apply(&Inputs::default())?;
    site.close()
}

fn bootstrap_project() -> Value {
    json!({ "shop": { "destination_cluster": "in-cluster" } })
}

fn uids(stack: &Stack) -> Result<String> {
    let uids = "--output=jsonpath={.items[*].metadata.uid}";
    stack.kube.run(&["get", "applications,appprojects", uids])
}
