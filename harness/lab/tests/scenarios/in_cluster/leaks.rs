//! One install's life with `secrets_in_state = false`, searched for secrets after each step.

use std::fs;

use anyhow::{Result, ensure};
use argocd_stack_token::{SigningKey, now, verify};
use serde_json::{Value, json};

use super::search::{LOG, PLAN, Seen};
use crate::plugins::sample::{self, AgeKey};
use crate::support::command::eventually;
use crate::support::gitea::OWNER;
use crate::support::gitea_oidc::ClientKind;
use crate::support::inputs::Inputs;
use crate::support::sso::Sso;
use crate::support::stack::Stack;
use crate::tokens::token_command;

pub async fn no_secret_reaches_the_state_a_plan_or_a_log(stack: &mut Stack) -> Result<()> {
    // Given an issuer, and a private repository whose helmfile has values that SOPS encrypted
    stack.destroy()?;
    let sso = Sso::start(stack, ClientKind::Confidential).await?;
    let (age, content) = (AgeKey::generate()?, tempfile::tempdir()?);
    sample::helmfile(&content.path().join("shop"), "shop", &age)?;
    let repository = sso.gitea.create_repository("shop").await?;
    sso.gitea.push(&repository, content.path()).await?;
    let inputs = inputs(&sso, &repository.https_url)?;
    let directory = stack.terraform.directory().to_owned();
    fs::write(directory.join(LOG), "")?;
    stack.terraform.debug_log = Some(directory.join(LOG));
    let mut seen = Seen::default();

    // When the named Secrets are missing, each fails the apply by name: first those that a pod needs
    stack.terraform.configure(&inputs)?;
    let (code, printed) = stack.terraform.attempt("apply", &["-auto-approve"])?;
    let printed = Vec::from_iter(printed.split_whitespace()).join(" ");
    let expected = "(SOPS_AGE_KEY) names the Secret own, which does not exist";
    ensure!(code == 1 && printed.contains(expected), "{printed}");
    let key = stack.kube.secret("argocd-secret", "server.secretkey")?;
    let own = json!({ "age": age.file, "webhook": "hush-webhook-secret" });
    write(stack, "own", "app.kubernetes.io/part-of=argocd", own)?;
    let error = stack.terraform.failed_apply()?;
    for expected in [
        "oidc.clientSecret names the Secret own, which lacks the key client",
        "repositories.shop names the Secret git, which does not exist",
    ] {
        ensure!(error.contains(expected), "{error}");
    }
    let client = json!({ "stringData": { "client": sso.app.client_secret } });
    stack.kube.patch("secret/own", &client)?;
    let git = json!({ "url": repository.https_url, "username": OWNER, "password": sso.gitea.access_token() });
    write(
        stack,
        "git",
        "argocd.argoproj.io/secret-type=repository",
        git,
    )?;

    // Then, with them, the install works with the key that was made first
    apply_saved_plan(stack, &inputs, &[])?;
    stack.kube.assert_no_pod_was_replaced()?;
    ensure!(stack.kube.secret("argocd-secret", "server.secretkey")? == key);
    ensure!(stack.kube.get("configmap/shop")?["data"]["password"] == sample::PASSWORD);
    sso.serve().await?;
    sso.assert_login_works().await?;
    let password = stack
        .kube
        .secret("argocd-initial-admin-secret", "password")?;
    stack.api.login("admin", &password).await?;
    for name in [
        "argocd_auth_token",
        "argocd_admin_password",
        "key",
        "extra_tokens",
    ] {
        ensure!(stack.terraform.output(name)?.is_null(), "{name} is set");
    }
    let secrets = json!({ "ci": "argocd-token-ci", "pipeline": "argocd-token-pipeline" });
    ensure!(stack.terraform.output("token_secrets")? == secrets);
    assert_role_reads_only_its_token(stack)?;
    seen.assert_nothing_leaked(&stack.kube, &directory)?;

    // And a refresh adds nothing
    (stack.terraform).run("apply", &["-refresh-only", "-auto-approve"])?;
    seen.assert_nothing_leaked(&stack.kube, &directory)?;

    renews_with_no_apply(stack).await?;
    stack
        .terraform
        .run("plan", &["-detailed-exitcode", "-out", PLAN])?;
    seen.assert_nothing_leaked(&stack.kube, &directory)?;

    // When the key and the passwords are rotated, and a named Secret has changed
    let (pods, old) = (stack.kube.pods()?, stack.pipeline_token()?);
    let redis = stack.kube.secret("argocd-redis", "auth")?;
    let webhook = json!({ "stringData": { "webhook": "hush-second-webhook" } });
    stack.kube.patch("secret/own", &webhook)?;
    (stack.kube).run(&["delete", "secret/argocd-initial-admin-secret"])?;
    let inputs = inputs.root("server_secretkey_rotation", "second");
    let replace =
        |name| format!("-replace=module.argocd.module.bootstrap[0].random_password.{name}");
    apply_saved_plan(stack, &inputs, &[&replace("admin")])?;

    // Then only new credentials work, and only the pods that read them at start are new
    stack.assert_status("an old token", &old, 401).await?;
    for token in [stack.pipeline_token()?, stack.extra_token("ci")?] {
        stack.assert_status("a new token", &token, 200).await?;
    }
    ensure!(stack.api.login("admin", &password).await.is_err());
    let password = stack
        .kube
        .secret("argocd-initial-admin-secret", "password")?;
    stack.api.login("admin", &password).await?;
    let mut replaced = stack.kube.replaced_since(&pods)?;
    replaced.retain(|name| name != "argocd-tokens");
    assert_eq!(
        replaced,
        ["argocd-applicationset-controller", "argocd-server"]
    );
    seen.assert_nothing_leaked(&stack.kube, &directory)?;

    // And deleted Secrets come back: Redis's with a new password, a token's with a valid token
    (stack.kube).run(&["delete", "secret", "argocd-redis", "argocd-token-ci"])?;
    apply_saved_plan(stack, &inputs, &[])?;
    ensure!(stack.kube.secret("argocd-redis", "auth")? != redis && stack.redis_works().await?);
    stack
        .assert_status("the token", &stack.extra_token("ci")?, 200)
        .await?;
    seen.assert_nothing_leaked(&stack.kube, &directory)?;
    stack.terraform.assert_plan_is_empty()?;
    stack.destroy()
}

fn inputs(sso: &Sso, repository: &str) -> Result<Inputs> {
    let mut oidc = sso.settings();
    oidc["clientSecret"] = "$own:client".into();
    let host = reqwest::Url::parse(repository)?;
    let certificates = json!({ host.host_str().unwrap_or_default(): sso.gitea.authority().pem() });
    let age = json!({ "secretKeyRef": { "name": "own", "key": "age" } });
    let shop = json!({
        "source": { "repoURL": repository, "path": "shop", "targetRevision": "main" },
        "destination": { "namespace": "argocd" },
        "syncPolicy": { "automated": { "prune": true } },
    });
    Ok(Inputs::one_block()
        .in_cluster()
        .root("oidc", oidc)
        .root(
            "repositories",
            json!({ "shop": { "existingSecret": "git" } }),
        )
        .root(
            "helmfile_cmp_env_variables",
            json!([{ "name": "SOPS_AGE_KEY", "valueFrom": age }]),
        )
        .root("applications", json!({ "shop": shop }))
        .root("extra_accounts", json!(["ci"]))
        .root("token_lifetime", "3m")
        .root("token_renew_before", "2m")
        .values(json!({ "configs": {
            "secret": { "githubSecret": "$own:webhook" },
            "tls": { "certificates": certificates },
        } })))
}

fn write(stack: &Stack, name: &str, label: &str, data: Value) -> Result<()> {
    let (label, value) = label.split_once('=').unwrap_or_default();
    let metadata = json!({ "name": name, "labels": { label: value } });
    let secret =
        json!({ "apiVersion": "v1", "kind": "Secret", "metadata": metadata, "stringData": data });
    stack.kube.apply(&secret).map(drop)
}

fn apply_saved_plan(stack: &mut Stack, inputs: &Inputs, arguments: &[&str]) -> Result<()> {
    stack.terraform.configure(inputs)?;
    stack
        .terraform
        .run("plan", &[&["-out", PLAN], arguments].concat())?;
    stack.terraform.run("apply", &[PLAN])?;
    stack.assert_synced_and_healthy("argocd")
}

fn assert_role_reads_only_its_token(stack: &Stack) -> Result<()> {
    let binding = [
        "create",
        "rolebinding",
        "ci",
        "--role=argocd-token-ci",
        "--user=ci",
    ];
    stack.kube.run(&binding)?;
    stack
        .kube
        .run(&["get", "secret/argocd-token-ci", "--as=ci"])?;
    for other in [
        "secret/argocd-token-pipeline",
        "secret/argocd-secret",
        "secrets",
    ] {
        ensure!(
            stack.kube.run(&["get", other, "--as=ci"]).is_err(),
            "it reads {other}"
        );
    }
    Ok(())
}

/// The CronJob renews the token while a pipeline mints others, and the expired one leaves the list.
async fn renews_with_no_apply(stack: &Stack) -> Result<()> {
    let key = SigningKey::new(stack.kube.secret("argocd-secret", "server.secretkey")?)?;
    let first = stack.extra_token("ci")?;
    let claims = verify(&first, &key, now())?;
    ensure!(claims.exp == Some(claims.iat + 180));
    let mut minted = Vec::new();
    let second = eventually("the token is renewed", async || {
        minted.push(token_command(stack, &["mint", "--account=ci", "--yes"])?);
        let token = stack.extra_token("ci")?;
        ensure!(token != first, "it is still the first");
        Ok(token)
    })
    .await?;
    for token in minted.iter().chain([&first, &second]) {
        stack.assert_status("a token", token.trim(), 200).await?;
    }
    eventually("the expired token has left the list", async || {
        let list = stack.kube.secret("argocd-secret", "accounts.ci.tokens")?;
        ensure!(!list.contains(&claims.jti), "it is listed");
        Ok(())
    })
    .await?;
    ensure!(claims.exp <= Some(now()), "it left before it expired");
    Ok(())
}
