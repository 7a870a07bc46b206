//! A backup, a lost install, a restore and one apply.

use std::fs;

use anyhow::{Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::cli::argocd_stack;
use crate::support::command::{Succeed, eventually};
use crate::support::inputs::Inputs;
use crate::support::stack::{Stack, text};

const HOST: &str = "git.example.test";

pub async fn with_secrets_in_state_a_restore_and_one_apply_suffice(
    stack: &mut Stack,
) -> Result<()> {
    lose_and_restore(stack, true).await
}

async fn lose_and_restore(stack: &mut Stack, in_state: bool) -> Result<()> {
    // Given an install with tokens of every kind, and with objects that were added through Argo CD
    let base = Inputs::one_block()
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

    // When it is backed up, and the configuration then revokes two tokens and a grant
    let backup = Backup::take(stack)?;
    let after = base
        .root("projects", json!({ "shop": project("shop") }))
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

/// A folder with a backup and its key.
pub struct Backup(TempDir);

impl Backup {
    pub fn take(stack: &Stack) -> Result<Self> {
        let backup = Self(TempDir::new()?);
        stack.cluster.tools().require("age-keygen")?;
        let mut keygen = stack.cluster.command("age-keygen");
        let identity = keygen.succeed()?;
        fs::write(backup.0.path().join("key.txt"), &identity)?;
        let recipient = keygen.arg("-y").input(&identity)?.succeed()?;
        backup.run(
            stack,
            &format!("backup -r {} --out backup.age", recipient.trim()),
        )?;
        Ok(backup)
    }

    /// Returns what it printed.
    pub fn restore(&self, stack: &Stack) -> Result<String> {
        self.run(stack, "restore backup.age -i key.txt --yes")
    }

    fn run(&self, stack: &Stack, call: &str) -> Result<String> {
        let mut command = argocd_stack(&stack.cluster)?;
        command.current_dir(&self.0).args(call.split(' ')).succeed()
    }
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

/// The spec of a manual Application.
fn spec(project: &str) -> Value {
    json!({
        "project": project,
        "source": { "repoURL": "git://argocd-chart-server.argocd.svc/argocd.git", "path": "absent" },
        "destination": { "name": "in-cluster", "namespace": "default" },
    })
}

async fn add_through_argo_cd(stack: &Stack, token: &str, project: Value) -> Result<()> {
    let pem = rcgen::generate_simple_self_signed([HOST.to_owned()])?
        .cert
        .pem();
    let certificate =
        json!({ "serverName": HOST, "certType": "https", "certData": BASE64_STANDARD.encode(pem) });
    let set = json!({
        "generators": [{ "list": { "elements": [{ "name": "generated" }] } }],
        "template": { "metadata": { "name": "{{name}}" }, "spec": spec("added") },
    });
    let named = |name, spec| json!({ "metadata": { "name": name }, "spec": spec });
    for (path, body) in [
        ("projects", json!({ "project": named("added", project) })),
        ("applications?validate=false", named("added", spec("added"))),
        ("applicationsets", named("added", set)),
        (
            "repocreds",
            json!({ "url": format!("https://{HOST}"), "username": "git", "password": "hush" }),
        ),
        ("certificates", json!({ "items": [certificate] })),
    ] {
        eventually(path, async || {
            let reply = stack
                .api
                .post(&format!("/api/v1/{path}"), Some(token), &body)
                .await?;
            ensure!(reply.status == 200, "{}", reply.body);
            Ok(())
        })
        .await?;
    }
    assert_is_back(stack, token).await
}

async fn assert_is_back(stack: &Stack, token: &str) -> Result<()> {
    for (path, expected) in [
        ("applications/added", "absent"),
        ("applications/generated", "ApplicationSet"),
        ("repocreds", HOST),
        ("certificates?certType=https", HOST),
    ] {
        eventually(path, async || {
            let reply = stack
                .api
                .get(&format!("/api/v1/{path}"), Some(token))
                .await?;
            ensure!(
                reply.status == 200 && reply.body.to_string().contains(expected),
                "{}",
                reply.body
            );
            Ok(())
        })
        .await?;
    }
    Ok(())
}

async fn is_admin(stack: &Stack, token: &str) -> Result<bool> {
    let reply = stack
        .api
        .get("/api/v1/account/can-i/clusters/create/*", Some(token));
    Ok(text(&reply.await?.body["value"])? == "yes")
}
