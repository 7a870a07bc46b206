//! The modules of this repository, applied from a pod of the cluster that they install into.

use std::fs;

use anyhow::{Result, ensure};
use argocd_stack_lab::{Workspace, argocd_version};
use serde_json::json;

use super::site::Site;
use crate::support::stack::Stack;

pub async fn a_job_installs_argo_cd_changes_a_setting_and_destroys_it(
    stack: &mut Stack,
) -> Result<()> {
    // Given an empty cluster, and `examples/kind` with providers that use the pod's ServiceAccount
    stack.destroy()?;
    let site = Site::open(&stack.cluster, Some("cluster-admin")).await?;
    let example = Workspace::refresh(site.path("stack"))?.example("kind");
    for file in ["demo.tf", "variables.tf", "versions.tf"] {
        fs::copy(example.join(file), site.path("app").join(file))?;
    }
    let call = fs::read_to_string(example.join("main.tf"))?.replace("\"../..\"", "\"../stack\"");
    let variables = json!({
        "kubeconfig": null,
        "argocd_version": argocd_version(),
        "image_mirror": stack.cluster.image_mirror(),
    });
    site.write("app/terraform.tfvars.json", &variables.to_string())?;
    site.configure("shared = ['stack']")?;
    let apply = |call: &str| {
        site.write("app/main.tf", call)?;
        site.push()?;
        site.run("plan", 0, &["prod: planned"])?;
        eprint!("[{} Secrets] ", site.namespace.saved_plans()?);
        site.run("apply --yes", 0, &["prod: applied"])?;
        ensure!(
            site.namespace.saved_plans()? == 0,
            "a part of the plan is left"
        );
        stack.assert_synced_and_healthy("argocd")?;
        anyhow::Ok(stack.kube.get("configmap/argocd-cm")?["data"]["url"].take())
    };

    // When a Job installs it and another changes its host, Argo CD has the new setting
    let outcome = apply(&call).and_then(|first| {
        let second = apply(&call.replace("\"example.test\"", "\"example.org\""))?;
        let ends = |url: &serde_json::Value, end| url.as_str().is_some_and(|it| it.ends_with(end));
        ensure!(
            ends(&first, "example.test") && ends(&second, "example.org"),
            "{first}, then {second}"
        );
        Ok(())
    });

    // Whatever happened, the next scenario needs the cluster empty.
    site.configure("shared = ['stack']\nallow_deletions = true")?;
    let destroyed = site
        .run("plan --destroy", 0, &[])
        .and_then(|_| site.run("apply --destroy --yes", 0, &[]));
    outcome.and(destroyed)?;
    ensure!(!stack.kube.exists("namespace/argocd")?);
    Ok(())
}
