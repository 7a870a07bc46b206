//! Tokens of a project's role, and a pipeline that is no admin.

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use crate::support::cli::argocd_stack;
use crate::support::command::{Succeed, eventually};
use crate::support::inputs::Inputs;
use crate::support::stack::{Stack, text};

/// The name of the two objects that the Applications ask for.
const OBJECT: &str = "tenant-sample";
const SYNCS_SHOP: &str = "p, proj:shop:deployer, applications, *, shop/*, allow";
const READS_LOGS: &str = "p, proj:shop:deployer, logs, get, shop/*, allow";

/// The chart server is the nearest repository. So the objects are the chart's `extraObjects`, and
/// each sync is limited to one of them.
fn inputs(policies: &[&str]) -> Inputs {
    let metadata = json!({ "name": OBJECT });
    let objects = json!([
        { "apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata },
        { "apiVersion": "rbac.authorization.k8s.io/v1", "kind": "ClusterRole", "metadata": metadata },
    ]);
    let values = json!({ "crds": { "install": false }, "createClusterRoles": false, "extraObjects": objects });
    let source = json!({
        "repoURL": "git://argocd-chart-server.argocd.svc/argocd.git",
        "path": "chart",
        "helm": { "valuesObject": values },
    });
    let destination = json!({ "name": "in-cluster", "namespace": "default" });
    let application =
        |project| json!({ "project": project, "source": source, "destination": destination });
    let shop = json!({
        "sourceRepos": [source["repoURL"]],
        "destinations": [destination],
        "roles": [{ "name": "deployer", "policies": policies }],
    });
    let policy = "p, role:watcher, applications, get, */*, allow";
    Inputs::one_block()
        .root("projects", json!({ "shop": shop }))
        .root(
            "applications",
            json!({ "shop": application("shop"), "other": application("default") }),
        )
        .root("rbac", json!({ "policy_csv": policy }))
        .root("pipeline_role", "role:watcher")
}

pub async fn a_tenant_and_a_narrowed_pipeline_can_do_only_what_their_roles_allow(
    stack: &mut Stack,
) -> Result<()> {
    // Given a project with a role, and two tokens of that role
    stack.apply(&inputs(&[SYNCS_SHOP]))?;
    let (tenant, id) = mint(stack)?;
    let (colleague, _) = mint(stack)?;

    // Then the tenant syncs its own project, but no other, and no ClusterRole
    syncs_its_config_map(stack, &tenant).await?;
    assert_eq!(
        ask_for_sync(stack, &tenant, "other", "ConfigMap").await?,
        403
    );
    let refused = sync(stack, &tenant, "ClusterRole").await?;
    let results = refused["syncResult"]["resources"].to_string();
    ensure!(
        results.contains("not permitted in project shop"),
        "{refused}"
    );
    ensure!(!stack.kube.exists(&format!("clusterrole/{OBJECT}"))?);

    // And the pipeline may look, but neither sync nor make tokens
    let pipeline = stack.pipeline_token()?;
    let shop = stack.api.get("/api/v1/applications/shop", Some(&pipeline));
    assert_eq!(shop.await?.status, 200);
    assert_eq!(
        ask_for_sync(stack, &pipeline, "shop", "ConfigMap").await?,
        403
    );
    let path = "/api/v1/projects/shop/roles/deployer/token";
    assert_eq!(
        stack
            .api
            .post(path, Some(&pipeline), &json!({}))
            .await?
            .status,
        403
    );

    // When an apply changes that very role, the token still works
    stack.apply(&inputs(&[SYNCS_SHOP, READS_LOGS]))?;
    let role = &stack.kube.get("appproject/shop")?["spec"]["roles"][0];
    assert_eq!(role["policies"], json!([SYNCS_SHOP, READS_LOGS]));
    syncs_its_config_map(stack, &tenant).await?;
    token_command(stack, "verify", &tenant)?;
    ensure!(token_command(stack, "list --project shop", "")?.contains(&id));

    // When it is revoked, it ends, the other one works, and Terraform has nothing to undo
    token_command(stack, &format!("revoke {id} --yes"), "")?;
    eventually("the token is refused", async || {
        stack.assert_status("the revoked token", &tenant, 401).await
    })
    .await?;
    stack
        .assert_status("the other token", &colleague, 200)
        .await?;
    ensure!(token_command(stack, "verify", &tenant).is_err());
    stack.terraform.assert_plan_is_empty()?;

    // Without pipeline_role, the pipeline is an admin again
    stack.apply(&Inputs::one_block())?;
    let can_sync = stack.argocd(&["account", "can-i", "sync", "applications", "*/*"])?;
    assert_eq!(can_sync.trim(), "yes");
    Ok(())
}

fn token_command(stack: &Stack, arguments: &str, input: &str) -> Result<String> {
    let mut command = argocd_stack(&stack.cluster)?;
    command.arg("token").args(arguments.split(' '));
    command.args(["-n", "argocd"]).input(input)?.succeed()
}

/// A new token and its id.
fn mint(stack: &Stack) -> Result<(String, String)> {
    let printed = token_command(
        stack,
        "mint --project shop --role deployer --yes --json",
        "",
    )?;
    let minted: Value = serde_json::from_str(&printed)?;
    Ok((text(&minted["token"])?, text(&minted["entry"]["id"])?))
}

async fn syncs_its_config_map(stack: &Stack, token: &str) -> Result<()> {
    let outcome = sync(stack, token, "ConfigMap").await?;
    ensure!(outcome["phase"] == "Succeeded", "{outcome}");
    // This fails unless the sync has made it.
    let delete = ["delete", "configmap", OBJECT, "--namespace=default"];
    stack.kube.run(&delete).map(drop)
}

/// Syncs one object of `shop`, and returns the sync's last state.
async fn sync(stack: &Stack, token: &str, kind: &str) -> Result<Value> {
    eventually("the sync is accepted", async || {
        let status = ask_for_sync(stack, token, "shop", kind).await?;
        ensure!(status == 200, "it gets {status}");
        Ok(())
    })
    .await?;
    eventually("the sync has ended", async || {
        let mut application = stack.kube.get("application/shop")?;
        ensure!(application["operation"].is_null(), "it is running");
        Ok(application["status"]["operationState"].take())
    })
    .await
}

async fn ask_for_sync(stack: &Stack, token: &str, application: &str, kind: &str) -> Result<u16> {
    let group = if kind == "ClusterRole" {
        "rbac.authorization.k8s.io"
    } else {
        ""
    };
    let request = json!({ "resources": [{ "group": group, "kind": kind, "name": OBJECT }] });
    let path = format!("/api/v1/applications/{application}/sync");
    Ok(stack.api.post(&path, Some(token), &request).await?.status)
}
