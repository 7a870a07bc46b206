//! `adopt` into one block, in a fresh clone that takes the modules from Git.

use std::fs;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::caller::Caller;
use super::lost_state::{assert_unchanged, give_the_install_back, snapshot};
use crate::git_source::{self, CURRENT};
use crate::support::cli::argocd_stack;
use crate::support::command::Succeed;
use crate::support::inputs::Inputs;
use crate::support::leaks;
use crate::support::stack::{Stack, text};

const CREDENTIALS: [&str; 3] = ["server_secretkey", "pipeline_token", "admin_password_hash"];

pub async fn two_blocks_become_one_only_with_a_move_that_loses_nothing(
    stack: &mut Stack,
) -> Result<()> {
    // Given two blocks, with inputs that only the bootstrap has
    let (two, one) = with_the_bootstraps_inputs(stack)?;
    stack.apply(&two)?;
    let (install, outputs) = (snapshot(stack)?, stack.terraform.state()?["outputs"].take());
    let (clone, mut caller) = fresh_clone(stack, &Inputs::one_block())?;
    let shared_state = stack.terraform.directory().join("terraform.tfstate");
    fs::copy(&shared_state, caller.state_file())?;

    let moved = make_the_move(&clone, &mut caller, &one);
    stack.terraform.transcript += &caller.transcript;
    fs::copy(caller.state_file(), shared_state)?;
    moved?;

    // Then every pod, Secret and output is the same
    assert_unchanged(stack, &install, "the move")?;
    ensure!(caller.state()?["outputs"] == outputs, "an output changed");
    let token = stack.pipeline_token()?;
    stack
        .assert_status("the supplied token", &token, 200)
        .await?;
    leaks::assert_absent(
        &stack.terraform.secrets,
        "what was printed",
        &caller.transcript,
    )?;

    // And when the source changes again while the first install's record is gone
    let mut record = stack.kube.get("configmap/argocd-first-install")?;
    stack
        .kube
        .run(&["delete", "configmap/argocd-first-install"])?;
    let mended = recover_the_path(stack, &one);
    record["metadata"]["resourceVersion"].take();
    record["metadata"]["uid"].take();
    record["metadata"]["managedFields"].take();
    stack.kube.apply(&record)?;
    mended
}

fn make_the_move(clone: &git_source::Caller, caller: &mut Caller, one: &Inputs) -> Result<()> {
    // When the bootstrap's block is deleted and `install` is set, a plain apply stops
    let state = caller.state()?;
    caller
        .apply()?
        .gave(1, &["argocd-stack adopt", "from = module.bootstrap"])?;
    ensure!(caller.state()?["serial"] == state["serial"], "it applied");

    // And adopt names what the block had
    caller.adopt(&[])?.gave(
        1,
        &[
            "argocd_projects = {",
            "team = {",
            "server_secretkey as",
            "admin_password_hash as",
            "pipeline_token as",
            "registered_tokens as",
        ],
    )?;
    ensure!(caller.temporary_files()?.is_empty(), "it left files");

    // When those inputs are carried over, it writes the move and nothing else
    configure(clone, one)?;
    let note = "moves module.bootstrap to module.argocd.module.bootstrap[0]";
    caller.adopt(&[])?.gave(0, &[note])?;
    ensure!(caller.temporary_files()? == [clone.path("adopt-moved.tf")]);
    caller.apply()?.gave(0, &["0 destroyed"])?;
    caller.delete_temporary_files()?;
    caller
        .terraform("plan", &["-detailed-exitcode"])?
        .gave(0, &[])?;

    // And turning `install` off again stops too
    let off = Inputs::one_block()
        .root("install", false)
        .root("server_secretkey", "another key")
        .root("accounts_pipeline_tokens", "[]");
    configure(clone, &off)?;
    let stopped = caller.terraform("plan", &[])?;
    stopped.gave(1, &["install = true is gone"]).map(drop)
}

/// The chart refuses the upgrade that a new path causes, and `recover` makes it needless.
fn recover_the_path(stack: &mut Stack, one: &Inputs) -> Result<()> {
    stack.terraform.configure(one)?;
    let error = stack.terraform.failed_apply()?;
    ensure!(error.contains("run `argocd-stack recover`"), "{error}");
    let mut recover = argocd_stack(&stack.cluster)?;
    recover.current_dir(stack.terraform.directory());
    let printed = String::from_utf8(recover.args(["recover", "--yes"]).output()?.stdout)?;
    ensure!(printed.contains("Set the chart of"), "{printed}");
    stack.apply(one)
}

pub async fn a_lost_state_is_restored_into_one_block(stack: &mut Stack) -> Result<()> {
    // Given one block, and a clone of its configuration with no state
    let inputs = Inputs::one_block()
        .root("argocd_projects", projects())
        .root("extra_accounts", json!(["ci"]));
    stack.apply(&inputs)?;
    let (install, outputs) = (snapshot(stack)?, stack.terraform.state()?["outputs"].take());
    let tokens = [stack.pipeline_token()?, stack.extra_token("ci")?];
    let (_clone, mut caller) = fresh_clone(stack, &inputs)?;

    // When it is adopted
    let restored = restore(&mut caller);
    stack.terraform.transcript += &caller.transcript;
    restored.and(give_the_install_back(stack))?;

    // Then every pod, Secret and output is the same
    assert_unchanged(stack, &install, "restoring the state")?;
    ensure!(caller.state()?["outputs"] == outputs, "an output changed");
    for token in &tokens {
        stack.assert_status("an earlier token", token, 200).await?;
    }
    leaks::assert_absent(&tokens, "what was printed", &caller.transcript)
}

fn restore(caller: &mut Caller) -> Result<()> {
    let import = "module.argocd.module.bootstrap[0].kubernetes_secret_v1.redis[0]";
    caller.adopt(&[])?.gave(0, &[import])?;
    caller.apply()?.gave(0, &["0 destroyed"])?;
    caller.delete_temporary_files()?;
    let plan = caller.terraform("plan", &["-detailed-exitcode"])?;
    plan.gave(0, &[]).map(drop)
}

fn projects() -> Value {
    json!({ "team": { "destination_cluster": "in-cluster" } })
}

/// The same inputs for two blocks and for one.
fn with_the_bootstraps_inputs(stack: &Stack) -> Result<(Inputs, Inputs)> {
    let mut command = argocd_stack(&stack.cluster)?;
    let printed = command
        .arg("credentials")
        .input("a-password-of-the-admin")?
        .succeed()?;
    let credentials: Value = serde_json::from_str(&printed)?;
    let (mut two, mut one) = (Inputs::default(), Inputs::one_block());
    for name in CREDENTIALS {
        let (secret, variable) = (
            text(&credentials[name])?,
            format!("${{var.secrets.{name}}}"),
        );
        two = two.secret(name, &secret).bootstrap(name, &*variable);
        one = one.secret(name, &secret).root(name, variable);
    }
    let registered = json!({ "pipeline": [{ "id": "minted-offline", "iat": 1 }] });
    for (name, value) in [
        ("argocd_projects", projects()),
        ("registered_tokens", registered),
    ] {
        two = two.bootstrap(name, value.clone());
        one = one.root(name, value);
    }
    Ok((two, one))
}

fn fresh_clone(stack: &Stack, inputs: &Inputs) -> Result<(git_source::Caller, Caller)> {
    let clone = git_source::Caller::new(stack, "terraform")?;
    clone.initialise(CURRENT, CURRENT)?;
    configure(&clone, inputs)?;
    let caller = Caller::new(&stack.cluster, &clone.path(""));
    Ok((clone, caller))
}

/// Writes the inputs without the `moved` block that other scenarios rely on.
fn configure(clone: &git_source::Caller, inputs: &Inputs) -> Result<()> {
    inputs.write(&clone.path(""))?;
    Ok(fs::remove_file(clone.path("moved.tf"))?)
}
