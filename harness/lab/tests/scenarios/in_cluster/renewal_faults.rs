//! What `doctor` and the guard say of an install with `secrets_in_state = false`.

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::guarded::blocked_with;
use crate::recovery::clinic::{assert_sound, remedies};
use crate::recovery::remedies::{cure, follow};
use crate::support::cli::argocd_stack;
use crate::support::command::{Succeed, eventually};
use crate::support::inputs::Inputs;
use crate::support::stack::Stack;
use crate::support::world;

const BOOTSTRAP: &str = "module.argocd.module.bootstrap[0]";
const CRON_JOB: &str = "cronjob/argocd-tokens-final";

pub async fn doctor_names_a_failed_renewal_and_a_missing_secret(stack: &mut Stack) -> Result<()> {
    stack.destroy()?;
    let outcome = break_and_cure(stack).await;
    // A later scenario may be in the default mode.
    outcome.and(stack.destroy())
}

async fn break_and_cure(stack: &mut Stack) -> Result<()> {
    // Given an install that renews its tokens, and names a Secret that is made once the namespace exists
    let metadata =
        json!({ "name": "git", "labels": { "argocd.argoproj.io/secret-type": "repository" } });
    let data = json!({ "url": "https://git.example.test/shop.git" });
    let git =
        json!({ "apiVersion": "v1", "kind": "Secret", "metadata": metadata, "stringData": data });
    let inputs = Inputs::one_block()
        .in_cluster()
        .root(
            "repositories",
            json!({ "shop": { "existingSecret": "git" } }),
        )
        .root("extra_accounts", json!(["ci"]))
        .root("token_lifetime", "1d");
    stack.terraform.configure(&inputs)?;
    std::thread::scope(|scope| {
        let apply = scope.spawn(|| stack.terraform.run("apply", &["-auto-approve"]));
        while stack.kube.apply(&git).is_err() && !apply.is_finished() {
            std::thread::sleep(std::time::Duration::from_secs(1));
        }
        apply.join().expect("it does not panic")
    })?;
    assert_lab_env_has_the_token(stack)?;

    // When that Secret and a token's are deleted, and the CronJob runs
    stack
        .kube
        .run(&["delete", "secret", "git", "argocd-token-ci"])?;
    stack
        .kube
        .run(&["create", "job", "broken", "--from", CRON_JOB])?;

    // Then each fault is named
    let missing = "repositories.shop names the Secret git, which does not exist";
    let failed = "failed: The Secret argocd-token-ci does not exist";
    let expected = [("renewal-failed", failed), ("secret-reference", missing)];
    let run_again = remedies(stack, &expected).await?.remove(0);

    // And so are a suspended and a deleted CronJob, and the remedies cure all
    stack.kube.apply(&git)?;
    stack
        .kube
        .patch(CRON_JOB, &json!({ "spec": { "suspend": true } }))?;
    cure(stack, "renewal-failed", "is suspended").await?;
    stack
        .kube
        .run(&["delete", "cronjob/argocd-tokens-bootstrap"])?;
    cure(stack, "renewal-failed", "argocd-tokens-bootstrap is gone").await?;
    follow(stack, &run_again)?;
    eventually("doctor finds nothing", async || assert_sound(stack)).await?;

    the_guard_blocks_only_a_rotation(stack, &inputs)
}

fn assert_lab_env_has_the_token(stack: &Stack) -> Result<()> {
    let mut env = argocd_stack(&stack.cluster)?;
    env.args(["lab", "env", "--json", "--name", &world::name().to_string()]);
    let variables: Value = serde_json::from_str(&env.succeed()?)?;
    ensure!(variables["ARGOCD_AUTH_TOKEN"] == stack.pipeline_token()?);
    Ok(())
}

fn the_guard_blocks_only_a_rotation(stack: &mut Stack, inputs: &Inputs) -> Result<()> {
    let [key, admin] =
        ["argocd_server_secretkey", "admin"].map(|it| format!("{BOOTSTRAP}.random_password.{it}"));
    let release = format!("{BOOTSTRAP}.module.token_lists.helm_release.this");
    let rotated = inputs.clone().root("server_secretkey_rotation", "second");
    for (inputs, replaced, expected) in [
        (inputs, &key, vec![format!("SigningKey {key}")]),
        (inputs, &admin, vec![format!("Replacement {admin}")]),
        (
            &rotated,
            &admin,
            vec![
                format!("Replacement {admin}"),
                format!("SigningKey {release}"),
            ],
        ),
    ] {
        let blocked = blocked_with(stack, inputs, &[&format!("-replace={replaced}")]);
        let blocked = blocked.with_context(|| replaced.clone())?.into_iter();
        let mut blocked =
            Vec::from_iter(blocked.map(|it| format!("{:?} {}", it.danger, it.address)));
        blocked.sort();
        ensure!(blocked == expected, "{blocked:?}");
    }
    Ok(())
}
