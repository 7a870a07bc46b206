//! Private repositories, for users' Applications and for Argo CD's own chart.

use std::fs;

use anyhow::{Result, ensure};
use argocd_stack_lab::Workspace;
use serde_json::{Value, json};

use crate::support::command::eventually;
use crate::support::gitea::{Gitea, OWNER};
use crate::support::inputs::Inputs;
use crate::support::leaks;
use crate::support::stack::Stack;

pub async fn applications_sync_over_https_and_ssh(stack: &mut Stack) -> Result<()> {
    let gitea = Gitea::start(&stack.cluster).await?;
    let repository = gitea.create_repository("apps").await?;
    let content = tempfile::tempdir()?;
    let sources = [
        ("https", &repository.https_url),
        ("ssh", &repository.ssh_url),
    ];
    for (name, _) in sources {
        let object = json!({ "apiVersion": "v1", "kind": "ConfigMap", "metadata": { "name": name }, "data": { "from": name } });
        fs::create_dir(content.path().join(name))?;
        fs::write(
            content.path().join(name).join("object.json"),
            object.to_string(),
        )?;
    }
    gitea.push(&repository, content.path()).await?;
    // As pasted on Windows, and with no final line end.
    let key = gitea
        .add_deploy_key(&repository)
        .await?
        .trim_end()
        .replace('\n', "\r\n");

    stack.apply(&trusting(&gitea)?.secret("key", key).root("ssh_known_hosts", gitea.known_hosts_line().await?).root("repositories", json!({
        "Apps over HTTPS": login(&repository.https_url),
        "apps_ssh": { "url": repository.ssh_url, "sshPrivateKey": "${var.secrets.key}" },
    })))?;
    reread_trust(stack)?;

    for (name, url) in sources {
        stack.kube.apply(&application(name, url, true.into()))?;
        eventually("the Application has synced", async || {
            stack.assert_synced_and_healthy(name)
        })
        .await?;
        assert_eq!(
            stack.kube.get(&format!("configmap/{name}"))?["data"]["from"],
            name
        );
        stack.kube.run(&["delete", "application,configmap", name])?;
    }
    let refusal = stack
        .kube
        .apply(&application("typo", &repository.https_url, "yes".into()));
    let refusal = refusal.expect_err("a refusal").to_string();
    ensure!(
        refusal.contains("spec.syncPolicy.automated.prune") && refusal.contains("boolean"),
        "{refusal}"
    );
    leaks::assert_cluster_hides(stack, &[gitea.access_token().into()])
}

pub async fn the_handover_works_from_git_and_from_a_helm_repository(
    stack: &mut Stack,
) -> Result<()> {
    let gitea = Gitea::start(&stack.cluster).await?;
    let directory = tempfile::tempdir()?;
    let charts = Workspace::refresh(&directory)?.root().join("charts");
    let repository = gitea.create_repository("platform").await?;
    let commit = gitea.push(&repository, &charts).await?;
    gitea.publish_chart(&charts.join("argocd"), "1.0.2").await?;

    // The running Argo CD has to trust the host before it can read its chart there.
    let mut helm = login(&gitea.helm_repository_url());
    (helm["type"], helm["name"]) = ("helm".into(), "charts".into());
    let inputs = trusting(&gitea)?
        .root(
            "repository_credentials",
            json!({ "gitea": login(&format!("{}/{OWNER}", gitea.url())) }),
        )
        .root("repositories", json!({ "charts": helm }));
    stack.apply(&inputs)?;
    reread_trust(stack)?;

    let git = json!({ "repository": repository.https_url, "path": "argocd" });
    stack.apply(
        &inputs
            .clone()
            .root("chart_source", git)
            .root("target_revision", "main"),
    )?;
    assert_eq!(revision(stack)?, commit);
    assert!(!stack.kube.exists("deployment/argocd-chart-server")?);

    let helm =
        json!({ "repository": gitea.helm_repository_url(), "chart": "argocd", "version": "1.0.2" });
    stack.apply(&inputs.root("chart_source", helm))?;
    assert_eq!(revision(stack)?, "1.0.2");
    assert_eq!(
        stack.kube.get("deployment/argocd-server")?["metadata"]["labels"]["helm.sh/chart"],
        "argocd-1.0.2"
    );
    stack
        .assert_status("the pipeline token", &stack.pipeline_token()?, 200)
        .await?;
    stack.terraform.assert_plan_is_empty()
}

pub fn trusting(gitea: &Gitea) -> Result<Inputs> {
    let host = reqwest::Url::parse(&gitea.url())?
        .host_str()
        .unwrap_or_default()
        .to_owned();
    let values =
        json!({ "configs": { "tls": { "certificates": { host: gitea.authority().pem() } } } });
    Ok(Inputs::default()
        .secret("git", gitea.access_token())
        .values(values))
}

/// The kubelet updates a mounted ConfigMap within a minute or so, or at once when its pod changes.
fn reread_trust(stack: &Stack) -> Result<()> {
    let annotation = format!("scenario/reread={}", rand::random::<u32>());
    let pods = "--selector=app.kubernetes.io/name=argocd-repo-server";
    stack
        .kube
        .run(&["annotate", "pods", pods, "--overwrite", &annotation])
        .map(drop)
}

pub fn login(url: &str) -> Value {
    json!({ "url": url, "username": OWNER, "password": "${var.secrets.git}" })
}

fn revision(stack: &Stack) -> Result<Value> {
    Ok(stack.kube.get("application/argocd")?["status"]["sync"]["revision"].take())
}

fn application(name: &str, url: &str, prune: Value) -> Value {
    json!({
        "apiVersion": "argoproj.io/v1alpha1",
        "kind": "Application",
        "metadata": { "name": name },
        "spec": {
            "project": "default",
            "source": { "repoURL": url, "path": name, "targetRevision": "main" },
            "destination": { "name": "in-cluster", "namespace": "argocd" },
            "syncPolicy": { "automated": { "prune": prune } },
        },
    })
}
