//! Terraform, the CLI and Argo CD's API share the token lists.

use std::thread;

use anyhow::{Result, ensure};
use argocd_stack_token::{Claims, SigningKey, now, verify};
use serde_json::json;

use crate::support::cli::argocd_stack;
use crate::support::command::{Succeed, eventually};
use crate::support::inputs::Inputs;
use crate::support::stack::Stack;

fn with_accounts() -> Inputs {
    Inputs::default().root("extra_accounts", json!(["ci", "audit", "retired"]))
}

pub async fn a_saved_plan_rotates_one_token_and_undoes_nothing(stack: &mut Stack) -> Result<()> {
    // Given a saved plan that rotates one token and registers another, minted offline
    stack.apply(&with_accounts())?;
    let [old, audit, retired] =
        ["ci", "audit", "retired"].map(|account| stack.extra_token(account).unwrap());
    let key = SigningKey::new(stack.output("key")?)?;
    let offline = Claims::new(&"pipeline".parse()?, now(), None);
    let inputs = with_accounts()
        .root("token_rotation", json!({ "ci": "second" }))
        .bootstrap(
            "registered_tokens",
            json!({ "pipeline": [offline.entry()] }),
        );
    stack.terraform.configure(&inputs)?;
    stack.terraform.run("plan", &["-out=saved.tfplan"])?;

    // When pipelines mint at once, and others mint and revoke, before that plan is applied
    let minted = mint_at_once(stack, "ci", 6)?;
    let issued = stack.api_token("pipeline").await?;
    let id = |token: &str| anyhow::Ok(verify(token, &key, now())?.jti);
    token_command(stack, &["revoke", &id(&minted[0])?, "--yes"])?;
    let path = format!("/api/v1/account/retired/token/{}", id(&retired)?);
    assert_eq!(
        stack
            .api
            .delete(&path, Some(&stack.pipeline_token()?))
            .await?
            .status,
        200
    );
    stack.terraform.run("apply", &["saved.tfplan"])?;

    // Then every one of those changes holds, through a further apply too
    stack.apply(&inputs)?;
    stack.assert_status("the rotated token", &old, 401).await?;
    stack
        .assert_status("its successor", &stack.extra_token("ci")?, 200)
        .await?;
    stack
        .assert_status("another account's token", &audit, 200)
        .await?;
    stack
        .assert_status("the token minted offline", &offline.sign(&key), 200)
        .await?;
    stack
        .assert_status("the token from the API", &issued, 200)
        .await?;
    stack
        .assert_status("the token revoked by the API", &retired, 401)
        .await?;
    stack
        .assert_status("the token revoked by the CLI", &minted[0], 401)
        .await?;
    let listed = token_command(stack, &["list"])?;
    for token in &minted[1..] {
        stack
            .assert_status("a token from the CLI", token, 200)
            .await?;
        assert!(listed.contains(&id(token)?));
    }
    assert!(!listed.contains(&id(&minted[0])?));
    stack.terraform.assert_plan_is_empty()
}

pub async fn renewal_overlaps_and_a_new_key_ends_every_token(stack: &mut Stack) -> Result<()> {
    // Given tokens that are due for renewal a minute after they were issued
    let inputs = with_accounts()
        .root("token_lifetime", "60m")
        .root("token_renew_before", "59m");
    stack.apply(&inputs)?;
    let (first, pipeline) = (stack.extra_token("ci")?, stack.pipeline_token()?);
    let claims = verify(&first, &SigningKey::new(stack.output("key")?)?, now())?;
    assert_eq!(claims.exp, Some(claims.iat + 3600));

    // When an apply follows that minute, the old and the new token both work
    eventually("the token is due", async || {
        ensure!(now() > claims.iat + 60);
        Ok(())
    })
    .await?;
    stack.apply(&inputs)?;
    let second = stack.extra_token("ci")?;
    assert!(first != second && pipeline == stack.pipeline_token()?);
    for (what, token) in [
        ("the previous token", &first),
        ("the renewed one", &second),
        ("the pipeline's", &pipeline),
    ] {
        stack.assert_status(what, token, 200).await?;
    }

    // When the key is rotated, only new tokens work, on a new server process
    let pods = stack.kube.pods()?;
    stack.apply(&with_accounts().bootstrap("server_secretkey_rotation", "second"))?;
    for token in [&first, &second, &pipeline] {
        stack
            .assert_status("a token of the old key", token, 401)
            .await?;
    }
    for token in [stack.extra_token("ci")?, stack.pipeline_token()?] {
        stack
            .assert_status("a token of the new key", &token, 200)
            .await?;
    }
    assert_eq!(stack.kube.replaced_since(&pods)?, ["argocd-server"]);
    stack.terraform.assert_plan_is_empty()
}

pub fn token_command(stack: &Stack, arguments: &[&str]) -> Result<String> {
    argocd_stack(&stack.cluster)?
        .arg("token")
        .args(arguments)
        .args(["-n", "argocd"])
        .succeed()
}

fn mint_at_once(stack: &Stack, account: &str, count: usize) -> Result<Vec<String>> {
    let mint = || {
        Ok(
            token_command(stack, &["mint", "--account", account, "--yes"])?
                .trim()
                .to_owned(),
        )
    };
    thread::scope(|scope| {
        let pipelines: Vec<_> = (0..count).map(|_| scope.spawn(mint)).collect();
        pipelines
            .into_iter()
            .map(|pipeline| pipeline.join().unwrap())
            .collect()
    })
}
