//! Applies that are killed, each further on than the last.

use std::fs::{self, File};
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use serde_json::json;

use super::clinic::{self, assert_finds, assert_sound, recover};
use crate::support::command::Succeed;
use crate::support::inputs::Inputs;
use crate::support::stack::Stack;

pub async fn an_apply_killed_at_any_point_can_be_finished(stack: &mut Stack) -> Result<()> {
    stack.destroy()?;
    let state = stack.terraform.directory().join("terraform.tfstate");
    let plain = Inputs::default();
    stack.terraform.configure(&plain)?;

    // Killed before the install, with a backend that had not saved yet
    kill_when(stack, || stack.kube.exists("secret/argocd-redis")).await?;
    fs::write(&state, "")?;
    recover(stack, &["kubernetes_namespace_v1.this[0]", "lock.info"])?;

    // Killed in the first install, which Helm then refuses to repeat
    kill_when(stack, || {
        stack
            .kube
            .exists("statefulset/argocd-application-controller")
    })
    .await?;
    assert_finds(
        stack,
        &[
            ("release-pending", "pending-install"),
            ("state-locked", "killed"),
        ],
    )
    .await?;
    let (code, printed) = stack.terraform.attempt("apply", &["-auto-approve"])?;
    ensure!(
        code == 1 && printed.contains("run `argocd-stack recover`"),
        "{printed}"
    );
    recover(stack, &["revision 1 of Helm release argocd"])?;

    // A first install that times out needs no repair
    let nowhere = json!({ "server": { "nodeSelector": { "no": "node" } } });
    let hopeless = plain
        .clone()
        .bootstrap_values(nowhere)
        .bootstrap("install_timeout", "2s");
    stack.terraform.configure(&hopeless)?;
    ensure!(stack.terraform.attempt("apply", &["-auto-approve"])?.0 == 1);
    assert_finds(
        stack,
        &[
            ("release-failed", "argocd"),
            ("workload-not-ready", "cannot be scheduled"),
        ],
    )
    .await?;

    // Killed once Argo CD has begun to manage itself, again with nothing saved
    stack.terraform.configure(&plain)?;
    kill_when(stack, || is_syncing(stack)).await?;
    let key = stack.kube.secret("argocd-secret", "server.secretkey")?;
    let password = stack.kube.secret("argocd-redis", "auth")?;
    let mut mint = crate::support::cli::argocd_stack(&stack.cluster)?;
    let token = mint
        .args(["token", "mint", "--account=pipeline", "--yes"])
        .succeed()?;
    fs::write(&state, "")?;
    recover(
        stack,
        &[
            "helm_release.bootstrap",
            "argocd_server_secretkey",
            "Open the claim",
        ],
    )?;
    stack.apply(&plain)?;
    ensure!(stack.output("key")? == key && stack.kube.secret("argocd-redis", "auth")? == password);
    assert_sound(stack)?;

    // From here on there is an Application to lose, and tokens
    let mut spec = stack.kube.get("application/argocd")?["spec"].take();
    spec["syncPolicy"] = json!({});
    spec["source"]["path"] = "elsewhere".into();
    stack.kube.apply(&json!({
        "apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": { "name": "survivor" }, "spec": spec,
    }))?;
    let uids = |stack: &Stack| {
        stack.kube.run(&[
            "get",
            "applications",
            "--output=jsonpath={.items[*].metadata.uid}",
        ])
    };
    let applications = uids(stack)?;
    let tokens = [token.trim().to_owned(), stack.pipeline_token()?];
    let changed = plain.values(json!({
        "server": { "podAnnotations": { "changed": "yes" } },
        "configs": { "repositories": { "late": { "url": "https://git.example.test/late.git" } } },
    }));
    stack.terraform.configure(&changed)?;

    // Killed with a new Secret that was never recorded
    let saved = fs::read(&state)?;
    kill_when(stack, || stack.kube.exists("secret/argocd-repo-late")).await?;
    fs::write(&state, &saved)?;
    recover(stack, &["argocd-repo-late"])?;

    // Killed in the wait, while which `recover` keeps its hands off
    kill_when(stack, || {
        if !is_pending(stack, "argocd-handover-wait")? {
            return Ok(false);
        }
        let ran = clinic::run(stack, stack.terraform.directory(), &["recover", "--yes"])?;
        ensure!(
            ran.code == 1 && ran.out.contains("Terraform is running") && !ran.out.contains("Done"),
            "{}",
            ran.all
        );
        Ok(true)
    })
    .await?;
    recover(stack, &[])?;

    // Killed while the handover replaces the server
    stack.terraform.configure(&Inputs::default())?;
    let generation = || {
        Ok::<_, anyhow::Error>(
            stack.kube.get("deployment/argocd-server")?["metadata"]["generation"].take(),
        )
    };
    let before = generation()?;
    kill_when(stack, || {
        Ok(generation()? != before && is_pending(stack, "argocd-handover-wait")?)
    })
    .await?;
    assert_finds(stack, &[("release-pending", "argocd-handover-wait")]).await?;
    recover(stack, &["argocd-handover-wait"])?;

    stack.apply(&Inputs::default())?;
    assert_eq!(uids(stack)?, applications);
    for token in &tokens {
        stack.assert_status("an earlier token", token, 200).await?;
    }

    // A state that is lost now is no killed first apply, and is not patched up
    let saved = fs::read(&state)?;
    fs::remove_file(&state)?;
    let ran = clinic::run(stack, stack.terraform.directory(), &["recover", "--yes"]);
    fs::write(&state, saved)?;
    let ran = ran?;
    ensure!(
        ran.code == 1 && ran.out.contains("argocd-stack adopt") && !ran.out.contains("Done"),
        "{}",
        ran.all
    );
    // This Application's path does not exist, which `doctor` would report.
    stack.kube.run(&["delete", "application/survivor"])?;
    assert_sound(stack)?;
    stack.terraform.assert_plan_is_empty()
}

pub fn is_pending(stack: &Stack, release: &str) -> Result<bool> {
    let selector = format!("--selector=name={release},status in (pending-install,pending-upgrade)");
    Ok(!stack
        .kube
        .run(&["get", "secrets", &selector, "--output=name"])?
        .is_empty())
}

fn is_syncing(stack: &Stack) -> Result<bool> {
    let map = stack.kube.run(&[
        "get",
        "configmap/argocd-cm",
        "--show-managed-fields",
        "--output=json",
    ])?;
    Ok(map.contains("\"argocd-controller\""))
}

/// Starts an apply in a process group of its own, and kills that group: Terraform and its providers.
pub async fn kill_when(stack: &Stack, is_time: impl Fn() -> Result<bool>) -> Result<()> {
    let log = tempfile::NamedTempFile::new()?;
    let mut apply = stack.terraform.command();
    apply
        .args(["apply", "-auto-approve", "-no-color", "-input=false"])
        .process_group(0);
    let mut apply = apply
        .stdout(File::create(&log)?)
        .stderr(File::options().append(true).open(&log)?)
        .spawn()?;
    let outcome = loop {
        if apply.try_wait()?.is_some() {
            bail!(
                "the apply ended before its kill:\n{}",
                fs::read_to_string(&log)?
            );
        }
        match is_time() {
            Ok(false) => tokio::time::sleep(Duration::from_millis(200)).await,
            outcome => break outcome,
        }
    };
    let group = format!("-{}", apply.id());
    Command::new("bash")
        .args(["-c", "kill -s KILL -- \"$0\"", &group])
        .succeed()?;
    apply.wait()?;
    outcome.map(drop)
}
