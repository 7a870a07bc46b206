//! Resources that a failed create has tainted.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::clinic::{self, assert_nothing_to_recover, assert_sound, recover};
use crate::support::command::Succeed;
use crate::support::inputs::Inputs;
use crate::support::stack::Stack;

const HANDOVER: &str = "module.argocd.helm_release.handover";
const VERDICT: &str = "module.argocd.helm_release.verdict";
const SLOW: &str = "kubernetes_deployment_v1.slow";

pub async fn only_sound_resources_are_untainted(stack: &mut Stack) -> Result<()> {
    let outcome = taint_and_recover(stack).await;
    // Left tainted, the Deployment would fail every later plan.
    stack
        .terraform
        .command()
        .args(["state", "rm", SLOW])
        .output()?;
    stack.kube.run(&[
        "delete",
        "deployment/slow",
        "configmap/slow",
        "--ignore-not-found",
    ])?;
    outcome
}

async fn taint_and_recover(stack: &mut Stack) -> Result<()> {
    stack.apply(&Inputs::default())?;
    assert_sound(stack)?;
    let directory = stack.terraform.directory().to_owned();
    let tokens = [stack.pipeline_token()?, stack.api_token("pipeline").await?];
    let uid = |stack: &Stack| {
        Ok::<_, anyhow::Error>(stack.kube.get("application/argocd")?["metadata"]["uid"].take())
    };
    let (pods, application) = (stack.kube.pods()?, uid(stack)?);

    // Given two creates that fail midway: one of the module's, and a Deployment that cannot start
    let slow = Addition::write(directory.join("slow.tf.json"), slow_deployment(stack)?)?;
    let failure = json!({ "resource": { "helm_release": { "verdict": { "provisioner": { "local-exec": { "command": "false" } } } } } });
    let failure = Addition::write(directory.join("../../failure_override.tf.json"), failure)?;
    let (code, _) = stack
        .terraform
        .attempt("apply", &["-auto-approve", &format!("-replace={VERDICT}")])?;
    ensure!(code == 1);
    drop(failure);
    stack
        .terraform
        .command()
        .args(["taint", HANDOVER])
        .succeed()?;
    // Until it is untainted, the kubernetes provider fails to refresh that Deployment.
    let plan = stack.terraform.run("plan", &["-refresh=false"])?;
    for address in [HANDOVER, VERDICT, SLOW] {
        ensure!(plan.contains(&format!("{address} is tainted")), "{plan}");
    }

    // Then nothing changes without consent, and with it the broken one stays tainted
    ensure!(clinic::run(stack, &directory, &["recover"])?.code == 2);
    let ran = clinic::run(stack, &directory, &["recover", "--yes"])?;
    let untainted = |address| ran.out.contains(&format!("Done: Untaint {address}"));
    ensure!(
        untainted(HANDOVER) && untainted(VERDICT) && !untainted(SLOW),
        "{}",
        ran.all
    );
    ensure!(
        ran.code == 1 && ran.out.contains("not safe to untaint: Deployment slow"),
        "{}",
        ran.all
    );
    assert_state_was_saved(&directory, &ran.out, 3)?;

    // When its object has become sound
    stack.kube.run(&["create", "configmap", "slow"])?;
    stack
        .kube
        .run(&["rollout", "status", "deployment/slow", "--timeout=120s"])?;
    recover(stack, &[SLOW])?;

    // Then nothing is left to do, and nothing was replaced
    stack.terraform.assert_plan_is_empty()?;
    assert_nothing_to_recover(stack)?;
    assert_eq!(uid(stack)?, application);
    drop(slow);

    // The old module's Application is untainted too
    let old = clinic::old_modules_state(stack)?;
    let ran = clinic::run(stack, old.path(), &["recover", "--yes"])?;
    ensure!(
        ran.code == 0 && !clinic::is_tainted(old.path())?,
        "{}",
        ran.all
    );

    replace_the_handover(stack, &tokens).await?;
    let mut replaced = stack.kube.replaced_since(&pods)?;
    replaced
        .retain(|name| !["argocd-chart-server", "argocd-handover-wait"].contains(&name.as_str()));
    assert_eq!(replaced, [""; 0]);
    assert_sound(stack)
}

/// The API answers every token throughout.
async fn replace_the_handover(stack: &Stack, tokens: &[String]) -> Result<()> {
    let mut apply = stack.terraform.command();
    apply.args([
        "apply",
        "-auto-approve",
        "-no-color",
        &format!("-replace={HANDOVER}"),
    ]);
    let apply = std::thread::spawn(move || apply.succeed());
    let mut outages = Vec::new();
    while !apply.is_finished() {
        for token in tokens {
            outages.extend(stack.assert_status("a token", token, 200).await.err());
        }
        tokio::time::sleep(Duration::from_millis(250)).await;
    }
    let printed = apply.join().expect("it does not panic")?;
    ensure!(printed.contains(&format!("{HANDOVER}: Destruction complete")));
    ensure!(outages.is_empty(), "{outages:?}");
    stack.assert_synced_and_healthy("argocd")
}

fn assert_state_was_saved(directory: &Path, printed: &str, tainted: usize) -> Result<()> {
    let name = printed
        .lines()
        .find_map(|line| line.strip_prefix("Saved the state, secrets included, as "));
    let copy = directory.join(name.context("no state was saved")?);
    assert_eq!(fs::metadata(&copy)?.permissions().mode() & 0o777, 0o600);
    assert_eq!(
        fs::read_to_string(&copy)?.matches("\"tainted\"").count(),
        tainted
    );
    Ok(())
}

/// Its pod waits for the ConfigMap `slow`, and its create gives up first.
fn slow_deployment(stack: &Stack) -> Result<Value> {
    let redis = stack.kube.get("deployment/argocd-redis")?;
    let labels = json!({ "app": "slow" });
    Ok(
        json!({ "resource": { "kubernetes_deployment_v1": { "slow": {
        "metadata": { "name": "slow", "namespace": "argocd" },
        "timeouts": { "create": "3s" },
        "spec": {
            "selector": { "match_labels": labels },
            "template": { "metadata": { "labels": labels }, "spec": {
                "termination_grace_period_seconds": 1,
                "container": {
                    "name": "slow",
                    "image": redis["spec"]["template"]["spec"]["containers"][0]["image"],
                    "command": ["sleep", "3600"],
                    "env_from": { "config_map_ref": { "name": "slow" } },
                },
            } },
        },
    } } } }),
    )
}

/// A file in the shared configuration, which must not outlive this scenario.
struct Addition(PathBuf);

impl Addition {
    fn write(path: PathBuf, content: Value) -> Result<Self> {
        fs::write(&path, content.to_string())?;
        Ok(Self(path))
    }
}

impl Drop for Addition {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.0);
    }
}
