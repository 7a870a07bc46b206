//! The oldest engines, which have no write-only arguments, from a directory of the user's own.

use anyhow::{Result, ensure};

use super::search::{LOG, PLAN, Seen};
use crate::git_source::{CURRENT, Caller};
use crate::support::inputs::Inputs;
use crate::support::stack::Stack;

pub async fn terraform_1_9_holds_no_secret(stack: &mut Stack) -> Result<()> {
    holds_no_secret(stack, "terraform-1.9").await
}

pub async fn opentofu_1_9_holds_no_secret(stack: &mut Stack) -> Result<()> {
    holds_no_secret(stack, "tofu-1.9").await
}

async fn holds_no_secret(stack: &mut Stack, engine: &'static str) -> Result<()> {
    stack.destroy()?;
    let mut caller = Caller::new(stack, engine)?;
    caller.initialise(CURRENT, CURRENT)?;
    let directory = caller.path("");
    let inputs = Inputs::one_block().in_cluster();
    inputs.write(&directory)?;
    caller.debug_log = Some(caller.path(LOG));

    let outcome = async {
        // When one block is applied once, its token works, and a later plan has no secret either
        caller.run(&["apply", "-auto-approve"])?;
        stack.kube.assert_no_pod_was_replaced()?;
        let token = stack.kube.secret("argocd-token-pipeline", "token")?;
        stack.assert_status("the token", &token, 200).await?;
        caller.run(&["plan", "-detailed-exitcode", &format!("-out={PLAN}")])?;
        // A first apply leaves no backup of the state, so this stands in for it.
        std::fs::copy(
            caller.path("terraform.tfstate"),
            caller.path("terraform.tfstate.backup"),
        )?;
        Seen::default().assert_nothing_leaked(&stack.kube, &directory)?;

        // And flipping the input alone is refused
        Inputs::one_block().write(&directory)?;
        let refusal = caller.run(&["apply", "-auto-approve"]).err();
        let refusal = format!("{:?}", refusal);
        ensure!(
            refusal.contains("secrets_in_state = true is new here"),
            "{refusal}"
        );
        stack.assert_status("the token", &token, 200).await
    }
    .await;

    inputs.write(&directory)?;
    outcome.and(caller.destroy())
}
