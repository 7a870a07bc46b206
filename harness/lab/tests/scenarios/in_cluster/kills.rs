//! A first install of two blocks that is killed, and Secrets that were there before it.

use anyhow::{Result, ensure};
use serde_json::json;

use crate::recovery::clinic::{assert_sound, recover};
use crate::recovery::kills::{is_pending, kill_when};
use crate::support::inputs::Inputs;
use crate::support::stack::Stack;

pub async fn a_killed_first_install_keeps_the_credentials_that_it_made(
    stack: &mut Stack,
) -> Result<()> {
    // Given a namespace of the user's own, with their Redis password in it
    stack.destroy()?;
    stack.kube.run(&["create", "namespace", "argocd"])?;
    let metadata = json!({ "name": "argocd-redis" });
    let data = json!({ "auth": "hush-their-redis-password" });
    (stack.kube).apply(
        &json!({ "apiVersion": "v1", "kind": "Secret", "metadata": metadata, "stringData": data }),
    )?;
    let inputs = Inputs::default()
        .in_cluster()
        .bootstrap("create_namespace", false)
        .root("extra_accounts", json!(["Release_Bot"]));
    stack.terraform.configure(&inputs)?;

    let outcome = async {
        // When the apply is killed as the Job has made the key
        let key = || stack.kube.secret("argocd-secret", "server.secretkey");
        kill_when(stack, || Ok(key().is_ok())).await?;
        let first_key = key()?;
        ensure!(is_pending(stack, "argocd-tokens-bootstrap")?);
        recover(stack, &["argocd-tokens-bootstrap"])?;

        // Then the next one finishes, with that key and their password
        stack.apply(&inputs)?;
        ensure!(stack.kube.secret("argocd-secret", "server.secretkey")? == first_key);
        ensure!(stack.kube.secret("argocd-redis", "auth")? == data["auth"]);
        ensure!(stack.redis_works().await?);
        let token = stack.extra_token("Release_Bot")?;
        stack.assert_status("the token", &token, 200).await?;
        assert_sound(stack)?;

        // And a rotation in the bootstrap reaches the root module in the same apply
        let pods = stack.kube.pods()?;
        stack.apply(
            &inputs
                .clone()
                .bootstrap("server_secretkey_rotation", "second"),
        )?;
        stack.assert_status("the old token", &token, 401).await?;
        let token = stack.extra_token("Release_Bot")?;
        stack.assert_status("the new token", &token, 200).await?;
        assert_eq!(stack.kube.replaced_since(&pods)?, ["argocd-server"]);
        stack.terraform.assert_plan_is_empty()
    }
    .await;

    // The next scenario needs the namespace gone, which a destroy leaves with the only copy of the key.
    stack.terraform.run("destroy", &["-auto-approve"])?;
    let kept = stack.kube.secret("argocd-secret", "server.secretkey");
    stack.kube.run(&["delete", "namespace", "argocd"])?;
    outcome.and(kept.map(drop))
}
