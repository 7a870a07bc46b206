//! Runs `doctor` and `recover` as a user would.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use argocd_stack_lab::argocd_version;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::cli::argocd_stack;
use crate::support::leaks::assert_absent;
use crate::support::stack::{self, Stack};

const PATIENCE: Duration = Duration::from_secs(60);

pub struct Ran {
    pub code: i32,
    pub out: String,
    pub all: String,
}

/// Also fails if the signing key or Redis's password is printed.
pub fn run(stack: &Stack, directory: &Path, arguments: &[&str]) -> Result<Ran> {
    let started = Instant::now();
    let output = argocd_stack(&stack.cluster)?
        .current_dir(directory)
        .args(arguments)
        .output()?;
    eprint!("[{} {}s] ", arguments[0], started.elapsed().as_secs());
    let out = String::from_utf8(output.stdout)?;
    let all = String::from_utf8(output.stderr)? + &out;
    assert_absent(&live_secrets(stack)?, "the output", &all)?;
    Ok(Ran {
        code: output.status.code().unwrap_or(-1),
        out,
        all,
    })
}

/// The signing key and Redis's password. A killed apply may have written only one of them.
fn live_secrets(stack: &Stack) -> Result<Vec<String>> {
    let mut found = Vec::new();
    for (name, key) in [
        ("argocd-secret", "server.secretkey"),
        ("argocd-redis", "auth"),
    ] {
        let object = format!("secret/{name}");
        if stack.kube.exists(&object)? && !stack.kube.get(&object)?["data"][key].is_null() {
            found.push(stack.kube.secret(name, key)?);
        }
    }
    let is_gone = !stack.kube.exists("namespace/argocd")?;
    ensure!(
        is_gone || !found.is_empty(),
        "there is no secret to look for"
    );
    Ok(found)
}

/// Each finding's evidence must hold its text, once the cluster has caught up.
pub async fn assert_finds(stack: &Stack, expected: &[(&str, &str)]) -> Result<()> {
    remedies(stack, expected).await.map(drop)
}

/// Like `assert_finds`, and returns the remedy of each of those findings.
pub async fn remedies(stack: &Stack, expected: &[(&str, &str)]) -> Result<Vec<String>> {
    let look = || {
        let ran = run(stack, stack.terraform.directory(), &["doctor", "--json"])?;
        let report: Value = serde_json::from_str(&ran.out).context(ran.all)?;
        let findings = report["findings"].as_array().context("no findings")?;
        let mut remedies = Vec::new();
        for (check, text) in expected {
            let matches = |finding: &&Value| {
                finding["check"] == *check
                    && finding["evidence"]
                        .as_str()
                        .is_some_and(|all| all.contains(text))
            };
            let finding = findings.iter().find(matches);
            let finding =
                finding.with_context(|| format!("no {check} says {text:?} in {report:#}"))?;
            remedies.push(stack::text(&finding["remedy"])?);
        }
        ensure!(ran.code == 1);
        Ok(remedies)
    };
    let started = Instant::now();
    loop {
        match look() {
            Err(_) if started.elapsed() < PATIENCE => {
                tokio::time::sleep(Duration::from_secs(1)).await
            }
            outcome => return outcome,
        }
    }
}

/// Every check runs, and none finds anything but that the lab's Argo CD is below its security floor.
pub fn assert_sound(stack: &Stack) -> Result<()> {
    let ran = run(stack, stack.terraform.directory(), &["doctor"])?;
    let findings: Vec<_> = ran
        .out
        .lines()
        .filter(|line| !line.starts_with(' '))
        .collect();
    let warning = format!("warning[version-vulnerable]: Argo CD {}", argocd_version());
    ensure!(
        matches!(findings[..], [only] if only.starts_with(&warning))
            && ran.code == 1
            && ran.all.contains(" 0 could not tell"),
        "{}",
        ran.all
    );
    Ok(())
}

/// It must succeed, and do each of these.
pub fn recover(stack: &Stack, repairs: &[&str]) -> Result<()> {
    let ran = run(
        stack,
        stack.terraform.directory(),
        &["recover", "--yes", "--timeout=90s"],
    )?;
    let did = |repair: &&str| {
        ran.out
            .lines()
            .any(|line| line.starts_with("Done: ") && line.contains(repair))
    };
    ensure!(
        ran.code == 0 && repairs.iter().all(did),
        "expected {repairs:?}:\n{}",
        ran.all
    );
    Ok(())
}

/// Without `--yes`, anything to repair would end in a refusal to go on.
pub fn assert_nothing_to_recover(stack: &Stack) -> Result<()> {
    let ran = run(stack, stack.terraform.directory(), &["recover"])?;
    ensure!(
        ran.code == 0 && ran.all.contains("Nothing was changed"),
        "{}",
        ran.all
    );
    Ok(())
}

/// The state that devops-stack-module-argocd leaves when the handover cuts its connection.
/// Its provider is not in the lab, and untainting needs none.
pub fn old_modules_state(stack: &Stack) -> Result<TempDir> {
    let key = stack.kube.secret("argocd-secret", "server.secretkey")?;
    let state = json!({ "version": 4, "serial": 7, "lineage": "old", "resources": [{
        "module": "module.argocd",
        "mode": "managed",
        "type": "argocd_application",
        "name": "this",
        "provider": "provider[\"registry.terraform.io/argoproj-labs/argocd\"]",
        "instances": [{ "status": "tainted", "schema_version": 4, "attributes": { "id": "argocd:argocd" } }],
    }, {
        "module": "module.argocd_bootstrap",
        "mode": "managed",
        "type": "random_password",
        "name": "argocd_server_secretkey",
        "provider": "provider[\"registry.terraform.io/hashicorp/random\"]",
        "instances": [{ "schema_version": 3, "attributes": { "result": key } }],
    }] });
    let directory = tempfile::tempdir()?;
    std::fs::write(
        directory.path().join("terraform.tfstate"),
        state.to_string(),
    )?;
    Ok(directory)
}

pub fn is_tainted(directory: &Path) -> Result<bool> {
    Ok(std::fs::read_to_string(directory.join("terraform.tfstate"))?.contains("\"tainted\""))
}

/// Lets changes made by hand last. Without a sync of this spec on record, auto-sync would undo them.
pub async fn stop_self_healing(stack: &Stack) -> Result<()> {
    stack.self_sync().await?;
    set_self_heal(stack, false)
}

pub fn set_self_heal(stack: &Stack, on: bool) -> Result<()> {
    let policy = json!({ "spec": { "syncPolicy": { "automated": { "selfHeal": on } } } });
    stack.kube.patch("application/argocd", &policy).map(drop)
}
