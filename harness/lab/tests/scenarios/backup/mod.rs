//! A backup, a lost install, a restore and one apply.

mod added;
mod file;

use std::fs;

use anyhow::{Result, ensure};
use serde_json::json;

use crate::support::cli::argocd_stack;
use crate::support::command::Succeed;
use crate::support::inputs::Inputs;
use crate::support::stack::{Stack, text};

use added::{add_through_argo_cd, assert_is_back, spec};
pub use file::Backup;

pub async fn with_no_secret_in_state_a_restore_and_one_apply_suffice(
    stack: &mut Stack,
) -> Result<()> {
    lose_and_restore(stack, false).await
}

pub async fn with_secrets_in_state_a_restore_and_one_apply_suffice(
    stack: &mut Stack,
) -> Result<()> {
    lose_and_restore(stack, true).await
}

async fn lose_and_restore(stack: &mut Stack, in_state: bool) -> Result<()> {
    // Given an install with tokens of every kind, and with objects that were added through Argo CD
    let base = Inputs::one_block()
        .root("secrets_in_state", in_state)
        .root("extra_accounts", json!(["ci", "bot"]))
        .root("applications", json!({ "entry": spec("shop") }));
    let project = |name: &str| {
        let policy = format!("p, proj:{name}:reader, applications, get, {name}/*, allow");
        let destination = json!({ "name": "in-cluster", "namespace": "default" });
        json!({ "sourceRepos": ["*"], "destinations": [destination], "roles": [{ "name": "reader", "policies": [policy] }] })
    };
    let before = (base.clone())
        .root(
            "projects",
            json!({ "shop": project("shop"), "retired": project("retired") }),
        )
        .root("rbac", json!({ "policy_csv": "g, ci, role:admin" }));
    stack.destroy()?;
    stack.apply(&before)?;
    let issued = |stack: &Stack, account| match (in_state, account) {
        (true, "pipeline") => stack.pipeline_token(),
        (true, _) => stack.extra_token(account),
        (false, _) => stack
            .kube
            .secret(&format!("argocd-token-{account}"), "token"),
    };
    let (pipeline, ci, bot) = (
        issued(stack, "pipeline")?,
        issued(stack, "ci")?,
        issued(stack, "bot")?,
    );
    let password = stack
        .kube
        .secret("argocd-initial-admin-secret", "password")?;
    add_through_argo_cd(stack, &pipeline, project("added")).await?;
    let mint = |owner: &str| {
        let mut command = argocd_stack(&stack.cluster)?;
        command
            .args(["token", "mint", "--yes"])
            .args(owner.split(' '));
        anyhow::Ok(command.succeed()?.trim().to_owned())
    };
    let minted = mint("--account ci")?;
    let shop = mint("--project shop --role reader")?;
    let added = mint("--project added --role reader")?;
    let retired = mint("--project retired --role reader")?;
    ensure!(is_admin(stack, &ci).await?);
    stack.kube.apply(&json!({
        "apiVersion": "v1", "kind": "Secret", "stringData": { "url": "git://argocd-chart-server.argocd.svc/other.git" },
        "metadata": { "name": "named", "labels": { "argocd.argoproj.io/secret-type": "repository" } },
    }))?;

    // When it is backed up, and the configuration then revokes two tokens and a grant
    let backup = Backup::take(stack)?;
    let after = base
        .root("projects", json!({ "shop": project("shop") }))
        .root(
            "repositories",
            json!({ "named": { "existingSecret": "named" } }),
        )
        .root("token_rotation", json!({ "bot": "leaked" }));
    stack.apply(&after)?;

    // And the cluster is lost, restored and applied to once
    lose_the_install(stack)?;
    let printed = backup.restore(stack)?;
    ensure!(backup.restore(stack)?.contains("nothing to add"));
    stack.apply(&after)?;

    // Then what was not revoked works, and what was revoked does not
    ensure!(printed.matches(", expires never").count() == 7, "{printed}");
    for (what, token, status) in [
        ("the pipeline's token", &pipeline, 200),
        ("an account's token", &ci, 200),
        ("a minted token", &minted, 200),
        ("the token of a configured project", &shop, 200),
        ("the token of an added project", &added, 200),
        ("the rotated token", &bot, 401),
        ("its successor", &issued(stack, "bot")?, 200),
        ("the token of a removed project", &retired, 401),
    ] {
        stack.assert_status(what, token, status).await?;
    }
    ensure!(issued(stack, "pipeline")? == pipeline && issued(stack, "ci")? == ci);
    ensure!(!is_admin(stack, &ci).await?, "the grant is back");
    stack.api.login("admin", &password).await?;
    let entry = stack.api.get("/api/v1/applications/entry", Some(&shop));
    assert_eq!(entry.await?.status, 200);
    assert_is_back(stack, &pipeline).await?;
    stack.terraform.assert_plan_is_empty()?;

    // And the same backup adds nothing to the running install
    ensure!(backup.restore(stack)?.contains("nothing to add"));
    stack.destroy()
}

/// Leaves the state, and a cluster with neither the namespace, the cluster roles nor the CRDs.
fn lose_the_install(stack: &mut Stack) -> Result<()> {
    let state = stack.terraform.directory().join("terraform.tfstate");
    let kept = fs::read(&state)?;
    stack.destroy()?;
    let ours = "--selector=app.kubernetes.io/part-of=argocd";
    stack
        .kube
        .run(&["delete", "crds,clusterroles,clusterrolebindings", ours])?;
    ensure!(!stack.kube.exists("crd/applications.argoproj.io")?);
    Ok(fs::write(&state, kept)?)
}

async fn is_admin(stack: &Stack, token: &str) -> Result<bool> {
    let reply = stack
        .api
        .get("/api/v1/account/can-i/clusters/create/*", Some(token));
    Ok(text(&reply.await?.body["value"])? == "yes")
}
