//! A plan must see what was changed outside Terraform, and one apply must put it right.

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use crate::support::command::eventually;
use crate::support::inputs::Inputs;
use crate::support::stack::{Stack, text};

const CONTROLLER: &str = "argocd-application-controller";

pub async fn an_edited_application_loses_its_admin_grant(stack: &mut Stack) -> Result<()> {
    // Given an Application that was edited to grant admin, and then to stop syncing
    stack.apply(&Inputs::default())?;
    let policy = |stack: &Stack| text(&stack.kube.get("cm/argocd-rbac-cm")?["data"]["policy.csv"]);
    let values = text(&spec(stack)?["source"]["helm"]["values"])?;
    let granted = values.replace("g, argocd-admin,", "g, intruder,");
    edit(
        stack,
        json!({ "source": { "helm": { "values": granted } } }),
    )?;
    eventually("the grant is in force", async || {
        ensure!(policy(stack)?.contains("intruder"));
        Ok(())
    })
    .await?;
    edit(stack, json!({ "syncPolicy": { "automated": null } }))?;
    stack.kube.patch(
        "appproject/argocd",
        &json!({ "spec": { "sourceRepos": ["*"] } }),
    )?;

    put_right(
        stack,
        &[
            "Application/argocd was edited",
            "AppProject/argocd was edited",
        ],
    )?;

    ensure!(!policy(stack)?.contains("intruder"));
    assert_eq!(spec(stack)?["syncPolicy"]["automated"]["selfHeal"], true);
    assert_ne!(
        stack.kube.get("appproject/argocd")?["spec"]["sourceRepos"][0],
        "*"
    );
    Ok(())
}

pub async fn a_manual_application_stays_manual(stack: &mut Stack) -> Result<()> {
    stack.apply(&Inputs::default())?;
    stack
        .terraform
        .configure(&Inputs::default().root("app_autosync", json!({})))?;
    stack.terraform.run("apply", &["-auto-approve"])?;
    // This is what `argocd app set --sync-policy automated` writes.
    edit(stack, json!({ "syncPolicy": { "automated": {} } }))?;

    put_right(stack, &["Application/argocd was edited"])?;

    assert!(spec(stack)?["syncPolicy"]["automated"].is_null());

    // No sync follows a repair here, so the record must not bring back a login
    delete(stack, &["cm/argocd-cm"])?;
    stack.terraform.run("apply", &["-auto-approve"])?;
    let settings = stack.kube.get("cm/argocd-cm")?["data"].take();
    assert_eq!(settings["admin.enabled"], "false");
    assert!(settings["url"].is_null() && settings["application.instanceLabelKey"].is_string());
    stack.apply(&Inputs::default())
}

pub async fn a_deleted_application_and_chart_server_come_back(stack: &mut Stack) -> Result<()> {
    stack.apply(&Inputs::default())?;
    let pods = stack.kube.pods()?;
    delete(stack, &["application/argocd", "deploy/argocd-chart-server"])?;

    put_right(
        stack,
        &[
            "Application/argocd is gone",
            "Deployment/argocd-chart-server is gone",
        ],
    )?;

    assert_eq!(stack.kube.replaced_since(&pods)?, ["argocd-chart-server"]);
    Ok(())
}

pub async fn what_argo_cd_needs_to_heal_itself_comes_back(stack: &mut Stack) -> Result<()> {
    // Given a ConfigMap of the user's, which the repair must leave alone
    stack.apply(&Inputs::default())?;
    let theirs =
        json!({ "apiVersion": "v1", "kind": "ConfigMap", "metadata": { "name": "theirs" } });
    stack.kube.apply(&theirs)?;
    let theirs = stack.kube.get("cm/theirs")?;
    let settings = stack.kube.get("cm/argocd-cm")?["data"].take();

    // When the controller goes first, so that it heals nothing
    delete(stack, &[&format!("statefulset/{CONTROLLER}")])?;
    delete(stack, &[&format!("pod/{CONTROLLER}-0")])?;
    delete(
        stack,
        &[
            &format!("serviceaccount/{CONTROLLER}"),
            &format!("clusterrolebinding/{CONTROLLER}"),
            "cm/argocd-cm",
            "cm/argocd-tls-certs-cm",
            "deploy/argocd-repo-server",
            "service/argocd-repo-server",
        ],
    )?;

    put_right(
        stack,
        &[
            "ConfigMap/argocd-cm is gone",
            "Service/argocd-repo-server is gone",
            &format!("ClusterRoleBinding/{CONTROLLER} is gone"),
            &format!("StatefulSet/{CONTROLLER} is gone"),
        ],
    )?;

    assert_eq!(stack.kube.get("cm/argocd-cm")?["data"], settings);
    assert_eq!(stack.kube.get("cm/theirs")?, theirs);
    delete(stack, &["cm/theirs"])?;
    for object in ["cm/argocd-cm", "deploy/argocd-repo-server"] {
        stack.assert_helm_owns_nothing(object)?;
    }
    assert_resource_tree_is_served(stack).await
}

pub async fn edits_that_stop_argo_cd_from_healing_are_undone(stack: &mut Stack) -> Result<()> {
    stack.apply(&Inputs::default())?;
    let kube = &stack.kube;
    let role = format!("clusterrole/{CONTROLLER}");
    let rules = kube.get(&role)?["rules"].take();
    kube.run(&["scale", "statefulset", CONTROLLER, "--replicas=0"])?;
    delete(stack, &[&format!("pod/{CONTROLLER}-0")])?;
    kube.patch(&role, &json!({ "rules": [] }))?;
    kube.patch(
        "service/argocd-repo-server",
        &json!({ "spec": { "selector": { "nobody": "here" } } }),
    )?;
    // Helm leaves a field alone that it never set.
    let stranded = json!({ "spec": { "template": { "spec": { "nodeName": "nowhere" } } } });
    kube.patch("deploy/argocd-chart-server", &stranded)?;

    put_right(
        stack,
        &[
            "Deployment/argocd-chart-server was edited",
            "Service/argocd-repo-server was edited",
            &format!("ClusterRole/{CONTROLLER} was edited"),
            &format!("StatefulSet/{CONTROLLER} has no ready pod"),
        ],
    )?;

    assert_eq!(stack.kube.get(&role)?["rules"], rules);
    let chart_server = stack.kube.get("deploy/argocd-chart-server")?;
    assert!(chart_server["spec"]["template"]["spec"]["nodeName"].is_null());
    Ok(())
}

pub async fn a_change_to_an_ignored_field_takes_effect(stack: &mut Stack) -> Result<()> {
    let inputs = |revisions: u8| {
        Inputs::default().values(json!({
            "configs": { "cm": {
                "resource.customizations.ignoreDifferences.apps_Deployment":
                    "jsonPointers: [/spec/revisionHistoryLimit]",
                // Something else differs too, so that Argo CD has a reason to sync only that.
                "help.chatText": revisions.to_string(),
            } },
            "global": { "revisionHistoryLimit": revisions },
        }))
    };
    stack.apply(&inputs(4))?;

    stack.apply(&inputs(5))?;

    let server = stack.kube.get("deploy/argocd-server")?;
    assert_eq!(server["spec"]["revisionHistoryLimit"], 5);
    Ok(())
}

pub async fn a_new_redis_password_restarts_redis_and_its_clients(stack: &mut Stack) -> Result<()> {
    stack.apply(&Inputs::default())?;
    let pods = stack.kube.pods()?;

    let replace = "-replace=module.bootstrap.random_password.redis";
    stack.terraform.run("apply", &["-auto-approve", replace])?;

    assert_eq!(
        stack.kube.replaced_since(&pods)?,
        [
            CONTROLLER,
            "argocd-redis",
            "argocd-repo-server",
            "argocd-server"
        ]
    );
    assert_resource_tree_is_served(stack).await?;
    stack.terraform.assert_plan_is_empty()
}

pub async fn another_namespace_is_refused_at_plan(stack: &mut Stack) -> Result<()> {
    stack.apply(&Inputs::default())?;

    let moved = Inputs::default().root("namespace", "elsewhere");
    stack.terraform.configure(&moved)?;
    let (code, printed) = stack.terraform.attempt("plan", &[])?;

    stack.terraform.configure(&Inputs::default())?;
    ensure!(code == 1, "the plan passed");
    ensure!(printed.contains("namespace = \"argocd\""), "{printed}");
    Ok(())
}

/// The plan names each of these, one apply follows, and the next plan is empty.
fn put_right(stack: &mut Stack, findings: &[&str]) -> Result<()> {
    let plan = ["-detailed-exitcode", "-out=drift.plan"];
    let (code, printed) = stack.terraform.attempt("plan", &plan)?;
    ensure!(code == 2, "the plan exited with {code}:\n{printed}");
    // The removed lines have the findings of the last repair.
    let mut added = Vec::from_iter(printed.lines().map(str::trim));
    added.retain(|line| line.starts_with('+'));
    for finding in findings {
        let is_named = added.iter().any(|line| line.ends_with(finding));
        ensure!(is_named, "no {finding:?} in {added:#?}");
    }
    stack.terraform.run("apply", &["drift.plan"])?;
    stack.assert_synced_and_healthy("argocd")?;
    stack.terraform.assert_plan_is_empty()
}

fn spec(stack: &Stack) -> Result<Value> {
    Ok(stack.kube.get("application/argocd")?["spec"].take())
}

fn edit(stack: &Stack, spec: Value) -> Result<String> {
    stack
        .kube
        .patch("application/argocd", &json!({ "spec": spec }))
}

fn delete(stack: &Stack, objects: &[&str]) -> Result<String> {
    let arguments = [&["delete", "--ignore-not-found"], objects].concat();
    stack.kube.run(&arguments)
}

async fn assert_resource_tree_is_served(stack: &Stack) -> Result<()> {
    ensure!(stack.redis_works().await?, "the server cannot use Redis");
    Ok(())
}
