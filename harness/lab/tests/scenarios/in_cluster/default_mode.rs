//! The default mode holds our secrets, but not others' keys, and loses no token in a race.

use std::fs;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use anyhow::{Result, ensure};
use serde_json::json;

use super::search::{LOG, PLAN, Seen};
use crate::support::cli::argocd_stack;
use crate::support::command::Succeed;
use crate::support::inputs::Inputs;
use crate::support::stack::Stack;

pub async fn others_keys_stay_out_of_the_state_and_no_token_is_lost(
    stack: &mut Stack,
) -> Result<()> {
    // Given a key that someone else has put in argocd-secret, as External Secrets does
    let inputs = Inputs::default().root("extra_accounts", json!(["ci"]));
    stack.apply(&inputs)?;
    let foreign = json!({ "stringData": { "theirs": "hush-foreign-key" } });
    stack.kube.patch("secret/argocd-secret", &foreign)?;
    let directory = stack.terraform.directory().to_owned();
    fs::write(directory.join(LOG), "")?;
    stack.terraform.debug_log = Some(directory.join(LOG));
    let old = stack.extra_token("ci")?;
    let rotated = inputs.root("token_rotation", json!({ "ci": "raced" }));
    stack.terraform.configure(&rotated)?;
    stack.terraform.run("plan", &["-out", PLAN])?;

    // When a pipeline mints without a pause while an apply rotates that account's token
    let (cluster, applied) = (stack.cluster.clone(), AtomicBool::new(false));
    let minted = thread::scope(|scope| {
        let pipeline = scope.spawn(|| {
            let mut tokens = Vec::new();
            while !applied.load(Ordering::SeqCst) {
                let mint = ["token", "mint", "--account=ci", "--yes"];
                tokens.push(argocd_stack(&cluster)?.args(mint).succeed()?);
                thread::sleep(std::time::Duration::from_millis(300));
            }
            anyhow::Ok(tokens)
        });
        let outcome = stack.terraform.run("apply", &[PLAN]);
        applied.store(true, Ordering::SeqCst);
        outcome.and(pipeline.join().expect("no panic"))
    })?;

    // Then every token holds but the rotated one
    ensure!(minted.len() > 5, "only {} were minted", minted.len());
    for token in minted.iter().chain([&stack.extra_token("ci")?]) {
        stack.assert_status("a token", token.trim(), 200).await?;
    }
    stack.assert_status("the rotated token", &old, 401).await?;

    // And the search finds our secrets everywhere, but their key only in the providers' log
    let mut seen = Seen::default();
    seen.look(&stack.kube)?;
    let leaks = seen.leaks(&directory)?;
    for file in [
        "terraform.tfstate",
        "terraform.tfstate.backup",
        "tfplan",
        LOG,
    ] {
        let leak = format!("argocd-secret:server.secretkey in {file}");
        ensure!(leaks.contains(&leak), "not found: {leak}");
    }
    let theirs = Vec::from_iter(leaks.iter().filter(|it| it.contains(":theirs")));
    ensure!(
        theirs == [&format!("argocd-secret:theirs in {LOG}")],
        "{theirs:?}"
    );

    // And removing the root module ends its tokens, and leaves the rest
    let (ours, pipeline) = (stack.extra_token("ci")?, stack.pipeline_token()?);
    stack.terraform.debug_log = None;
    stack.apply(&rotated.root("token_rotation", json!({ "ci": "last" })))?;
    let last = stack.extra_token("ci")?;
    ensure!(last != ours);
    (stack.terraform).run("destroy", &["-auto-approve", "-target=module.argocd"])?;
    stack.assert_status("its token", &last, 401).await?;
    stack
        .assert_status("the pipeline's", &pipeline, 200)
        .await?;
    ensure!(stack.kube.secret("argocd-secret", "theirs")? == "hush-foreign-key");
    Ok(())
}
