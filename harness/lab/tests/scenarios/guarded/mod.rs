//! `plan`, `apply` and `guard` on the real modules, with the state in the Kubernetes backend.

mod dangers;
mod runner;

use std::process::Stdio;

use anyhow::{Context, Result, ensure};

use crate::support::command::{Succeed, eventually};
use crate::support::inputs::Inputs;
use crate::support::stack::Stack;
pub use dangers::{blocked_addresses, blocked_with};
use runner::{LEASE, Runner, STATE_NAMESPACE, printed};

const KEY: &str = "module.bootstrap.random_password.argocd_server_secretkey";

pub async fn a_new_signing_key_needs_a_valid_approval(stack: &mut Stack) -> Result<()> {
    stack.apply(&Inputs::default())?;
    let named = dangers::are_named_in_real_plans(stack);

    let first = Runner::with_the_state_of(stack)?;
    let replaced = replace_the_key(stack, &first).await;
    first.return_the_state(stack)?;
    let faults = Vec::from_iter([named, replaced].into_iter().filter_map(Result::err));
    ensure!(faults.is_empty(), "{faults:#?}");
    stack.assert_synced_and_healthy("argocd")?;
    let token = stack.pipeline_token()?;
    stack.assert_status("the new token", &token, 200).await
}

async fn replace_the_key(stack: &Stack, first: &Runner) -> Result<()> {
    let live_key = || -> Result<_> {
        Ok(stack.kube.get("secret/argocd-secret")?["data"]["server.secretkey"].take())
    };
    let (old_key, old_token) = (live_key()?, stack.pipeline_token()?);
    let serial = first.serial()?;

    // Without an approval, or with an expired one, nothing changes.
    let mut plan = first.command(&["plan"])?;
    plan.env("TF_CLI_ARGS_plan", format!("-replace={KEY}"));
    let text = printed(plan.output()?, 1)?;
    ensure!(text.matches("BLOCKED").count() == 1, "{text}");
    ensure!(
        text.contains(&format!("BLOCKED: {KEY}")) && text.contains("ends every token"),
        "{text}"
    );
    let text = printed(first.command(&["apply", "--yes"])?.output()?, 1)?;
    ensure!(text.contains("BLOCKED"), "{text}");
    first.approve(KEY, "2020-01-31")?;
    let text = printed(first.command(&["apply", "--yes"])?.output()?, 1)?;
    ensure!(text.contains("expired on 2020-01-31"), "{text}");
    ensure!(
        live_key()? == old_key && first.serial()? == serial,
        "a blocked plan changed something"
    );

    // With a valid one it applies, while another runner with the same plan has to wait.
    first.approve(KEY, "2999-01-31")?;
    let second = first.twin()?;
    let mut apply = first.command(&["apply", "--yes"])?;
    let running = apply
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    let locked = eventually("the first runner holds the lock", async || {
        let mut kubectl = stack.cluster.command("kubectl");
        kubectl.args(["get", LEASE, "--namespace", STATE_NAMESPACE]);
        let holder = kubectl
            .arg("--output=jsonpath={.spec.holderIdentity}")
            .succeed()?;
        (!holder.is_empty())
            .then_some(())
            .context("nobody holds it")
    })
    .await;
    let waited = second.command(&["apply", "--yes", "--retries=1"])?.output();
    let applied = printed(running.wait_with_output()?, 0)?;
    locked?;
    let waited = printed(waited?, 1)?;
    ensure!(
        waited.contains("the lock is held by ") && waited.contains('@'),
        "{waited}"
    );

    ensure!(
        live_key()? != old_key,
        "the key is the same after {applied}"
    );
    for secret in [stack.output("key")?, old_token.clone()] {
        ensure!(!applied.contains(&secret), "a secret was printed");
    }
    stack.assert_status("the old token", &old_token, 401).await
}
