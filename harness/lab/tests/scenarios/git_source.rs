//! The main job as a user runs it: from a directory of their own, with the modules in Git.
//! The other scenarios run the newest Terraform, so these take the oldest engines.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use argocd_stack_lab::{Example, Workspace};
use serde_json::Value;

use crate::support::command::Succeed;
use crate::support::stack::{Stack, text};

pub async fn terraform_1_9_installs_hands_over_and_destroys(stack: &mut Stack) -> Result<()> {
    run_the_main_job(stack, "terraform-1.9").await
}

pub async fn opentofu_1_9_installs_hands_over_and_destroys(stack: &mut Stack) -> Result<()> {
    run_the_main_job(stack, "tofu-1.9").await
}

async fn run_the_main_job(stack: &mut Stack, engine: &str) -> Result<()> {
    // Given an empty cluster, and a directory that holds nothing of the modules
    stack.destroy()?;
    stack.cluster.tools().require(engine)?;
    let (repository, caller) = (tempfile::tempdir()?, tempfile::tempdir()?);
    let example = publish(stack, repository.path())?.example("kind");
    write_call(stack, &example, repository.path(), caller.path())?;
    let run = |arguments: &[&str]| {
        let mut command = stack.cluster.command(engine);
        command.current_dir(&caller).env_remove("KUBECONFIG");
        command.args(arguments).arg("-no-color").succeed()
    };
    run(&["init"])?;

    // When it is applied once, Argo CD manages itself and nothing is left to do
    let outcome = async {
        run(&["apply", "-auto-approve"])?;
        stack.assert_synced_and_healthy("argocd")?;
        let outputs: Value = serde_json::from_str(&run(&["output", "-json"])?)?;
        let token = text(&outputs["argocd_auth_token"]["value"])?;
        stack
            .assert_status("the pipeline token", &token, 200)
            .await?;
        let password = text(&outputs["argocd_admin_password"]["value"])?;
        stack.api.login("admin", &password).await?;
        run(&["plan", "-detailed-exitcode"])
    }
    .await;

    // Whatever happened, the next scenario needs the cluster empty.
    let destroyed = run(&["destroy", "-auto-approve"]);
    outcome.and(destroyed)?;
    ensure!(!stack.kube.exists("namespace/argocd")?);
    Ok(())
}

fn publish(stack: &Stack, repository: &Path) -> Result<Workspace> {
    let workspace = Workspace::refresh(repository)?;
    for arguments in ["init", "add --all", "commit --message=modules", "tag v1"] {
        let mut git = stack.cluster.command("git");
        git.current_dir(repository)
            .env("GIT_CONFIG_GLOBAL", "/dev/null");
        git.args(["-c", "user.name=lab", "-c", "user.email=lab@example.test"]);
        git.args(arguments.split(' ')).succeed()?;
    }
    Ok(workspace)
}

/// `examples/kind`, with Git sources for its relative ones.
fn write_call(stack: &Stack, example: &Path, repository: &Path, caller: &Path) -> Result<()> {
    let source = |path| format!("\"git::file://{}{path}?ref=v1\"", repository.display());
    for entry in fs::read_dir(example)? {
        let entry = entry?;
        let call = fs::read_to_string(entry.path())?
            .replace("\"../../bootstrap\"", &source("//bootstrap"))
            .replace("\"../..\"", &source(""));
        fs::write(caller.join(entry.file_name()), call)?;
    }
    let variables = stack.terraform.directory().join(Example::VARIABLES);
    fs::copy(variables, caller.join(Example::VARIABLES))?;
    Ok(())
}
