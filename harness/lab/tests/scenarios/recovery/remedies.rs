//! Does what `doctor` says, word for word, to an Argo CD that is partly or wholly gone.

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::clinic::{self, remedies};
use crate::guarded::blocked_addresses;
use crate::support::command::{Succeed, eventually};
use crate::support::inputs::Inputs;
use crate::support::stack::{Stack, text};

pub async fn each_remedy_cures_its_fault(stack: &mut Stack) -> Result<()> {
    without_self_healing(stack)
        .await
        .context("no self-healing")?;
    everything_is_pruned(stack).await.context("all pruned")?;

    // Pods that end quickly spare the namespace half a minute.
    let hurry = [
        "delete",
        "pods",
        "--all",
        "--grace-period=1",
        "--wait=false",
    ];
    stack.kube.run(&hurry)?;
    stack.kube.run(&["delete", "namespace/argocd"])?;
    assert_the_guard_lets_it_come_back(stack)?;
    cure(stack, "install-gone", "the state records an install").await?;
    assert_cured(stack).await.context("no namespace")?;

    // This comes after the new install, since an adopted one has no release to replace.
    let crds = ["applications", "appprojects"].map(|name| format!("crd/{name}.argoproj.io"));
    stack.kube.run(&["delete", &crds[0], &crds[1]])?;
    cure(stack, "crds-missing", "is gone").await?;
    assert_cured(stack).await.context("no CRDs")?;
    stack.terraform.assert_plan_is_empty()
}

async fn without_self_healing(stack: &mut Stack) -> Result<()> {
    clinic::stop_self_healing(stack).await?;
    stack
        .kube
        .run(&["scale", "deployment/argocd-server", "--replicas=0"])?;
    cure(stack, "workload-not-ready", "scaled to zero").await?;
    ensure!(stack.kube.get("deployment/argocd-server")?["spec"]["replicas"] == 1);

    stack.kube.run(&["delete", "deployment/argocd-server"])?;
    let skip = "argocd.argoproj.io/skip-reconcile=true";
    stack.kube.run(&["annotate", "application/argocd", skip])?;
    cure(stack, "application-status", "skip-reconcile").await?;
    cure(stack, "workload-not-ready", "no workload for the server").await?;
    assert_cured(stack).await
}

/// The source renders nothing, and then Argo CD goes piece by piece, as in a sync that prunes.
/// At each stage the remedy is a plain apply, and one at the end cures them all.
async fn everything_is_pruned(stack: &mut Stack) -> Result<()> {
    let mut rendered = vec!["secret/argocd-secret".to_owned()];
    let status = stack.kube.get("application/argocd")?["status"].take();
    for object in status["resources"].as_array().context("no resources")? {
        let (kind, name) = (text(&object["kind"])?, text(&object["name"])?);
        rendered.extend((kind != "CustomResourceDefinition").then(|| format!("{kind}/{name}")));
    }
    let nothing = json!({ "helm": null, "directory": { "include": "nothing" } });
    let empty = json!({ "spec": { "source": nothing } });
    stack.kube.patch("application/argocd", &empty)?;

    for (object, check, evidence) in [
        (None, "source-empty", "renders nothing"),
        (
            Some("service/argocd-chart-server"),
            "chart-server-missing",
            "is gone",
        ),
        (
            Some("statefulset/argocd-application-controller"),
            "workload-not-ready",
            "no workload",
        ),
        (Some("configmap/argocd-cm"), "settings-missing", "is gone"),
    ] {
        if let Some(object) = object {
            stack.kube.run(&["delete", object])?;
        }
        let remedy = remedies(stack, &[(check, evidence)]).await?.concat();
        ensure!(asks_to_apply(&remedy) && !remedy.contains('`'), "{remedy}");
    }
    let mut delete = vec!["delete", "--ignore-not-found"];
    delete.extend(rendered.iter().map(String::as_str));
    stack.kube.run(&delete)?;

    assert_the_guard_lets_it_come_back(stack)?;
    cure(stack, "install-gone", "is still there").await?;
    assert_cured(stack).await
}

/// Follows the remedy of one finding.
pub async fn cure(stack: &mut Stack, check: &str, evidence: &str) -> Result<()> {
    let remedy = remedies(stack, &[(check, evidence)]).await?.concat();
    follow(stack, &remedy)
}

/// Runs each command in a remedy, and each apply that it asks for.
pub fn follow(stack: &mut Stack, remedy: &str) -> Result<()> {
    for (index, part) in remedy.split('`').enumerate() {
        let is_quoted = index % 2 == 1;
        if is_quoted && part.starts_with("kubectl ") {
            stack.cluster.command("sh").args(["-c", part]).succeed()?;
        } else if is_quoted {
            let flag = part.replace('\'', "");
            stack.terraform.run("apply", &["-auto-approve", &flag])?;
        } else if asks_to_apply(part) && !part.ends_with(" with ") {
            stack.terraform.run("apply", &["-auto-approve"])?;
        }
    }
    Ok(())
}

fn assert_the_guard_lets_it_come_back(stack: &mut Stack) -> Result<()> {
    let blocked = blocked_addresses(stack, &Inputs::default())?;
    ensure!(blocked.is_empty(), "{blocked:?}");
    Ok(())
}

fn asks_to_apply(text: &str) -> bool {
    text.to_lowercase().contains("apply")
}

/// `redis-unusable` outlasts its cause by 75 seconds, so the server is asked about Redis instead.
async fn assert_cured(stack: &Stack) -> Result<()> {
    const LASTING: [&str; 3] = [" ", "warning[version-vulnerable]", "error[redis-unusable]"];
    eventually("doctor finds nothing", async || {
        let ran = clinic::run(stack, stack.terraform.directory(), &["doctor"])?;
        let is_fine = |line: &str| LASTING.iter().any(|it| line.starts_with(it));
        let could_tell = ran.all.contains(" 0 could not tell");
        ensure!(ran.out.lines().all(is_fine) && could_tell, "{}", ran.all);
        ensure!(stack.redis_works().await?, "the server cannot use Redis");
        Ok(())
    })
    .await
}
