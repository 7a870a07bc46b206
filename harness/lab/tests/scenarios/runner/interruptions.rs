//! Applies that lose their CLI, their pod or their backend. The code names its own backend and
//! has a workspace, and comes over SSH.

use std::process::{Child, Command};

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::site::{Site, check};
use crate::support::command::{Succeed, eventually};
use crate::support::stack::{Stack, text};

const STATE: &str = "tfstate-blue-own";
const ENCRYPTION: &str = r#"
key_provider "pbkdf2" "main" { passphrase = "hush-a-long-passphrase" }
method "aes_gcm" "main" { keys = key_provider.pbkdf2.main }
method "unencrypted" "before" {}
state {
  method = method.aes_gcm.main
  fallback { method = method.unencrypted.before }
}
"#;
/// Each round first changes one resource, and then waits until the test lets it go on.
const CODE: &str = r#"
terraform {
  backend "kubernetes" {
    in_cluster_config = true
    secret_suffix     = "own"
  }
}

variable "round" {}

resource "terraform_data" "first" {
  input = var.round
}

resource "terraform_data" "slow" {
  triggers_replace = terraform_data.first.output
  provisioner "local-exec" {
    command = "touch /tmp/waiting; until [ -e /tmp/go ]; do sleep 0.2; done"
  }
}
"#;

pub async fn an_apply_outlives_its_cli_and_saves_its_state(stack: &mut Stack) -> Result<()> {
    let site = open(stack).await?;

    // While an apply runs, another checkout with the same plan is told who holds the lock
    plan(&site, "1")?;
    let twin = site.path("../../twin");
    Command::new("cp")
        .arg("-a")
        .args([&site.path(".."), &twin])
        .succeed()?;
    let (cli, pod) = start_apply(&site).await?;
    let mut second = site.command("apply --yes --retries 1")?;
    let second = second.current_dir(twin.join("infra"));
    check(
        second.output()?,
        1,
        &["the lock is held by Job prod-app-2 (apply by alice"],
    )?;

    // A closed terminal leaves it running, and the next apply attaches to it
    signal(&cli, "HUP")?;
    check(cli.wait_with_output()?, 1, &["Job prod-app-2 goes on"])?;
    site.run("plan --retries 0", 1, &["Job prod-app-2"])?;
    let attached = site.command("apply")?.spawn()?;
    release(&site, &pod)?;
    check(
        attached.wait_with_output()?,
        0,
        &["attaching to Job prod-app-2", "prod: applied"],
    )?;
    assert_eq!(
        (&*saved_round(&site)?, site.namespace.saved_plans()?),
        ("1", 0)
    );
    check(
        second.output()?,
        1,
        &["another run has applied or replaced it"],
    )?;

    // Ctrl-C stops the engine, which saves its state and releases its lock
    plan(&site, "2")?;
    let (cli, _) = start_apply(&site).await?;
    signal(&cli, "INT")?;
    check(
        cli.wait_with_output()?,
        1,
        &["OpenTofu is saving its state", "prod: interrupted"],
    )?;
    assert_eq!(saved_round(&site)?, "2");
    assert_eq!(site.last_run()?["result"], "interrupted");

    // So does a deleted pod
    plan(&site, "3")?;
    let (cli, pod) = start_apply(&site).await?;
    site.namespace
        .run(&["delete", "pod", &pod, "--wait=false"])?;
    check(
        cli.wait_with_output()?,
        1,
        &["OpenTofu is saving its state", "prod: failed"],
    )?;
    assert_eq!((&*saved_round(&site)?, lock(&site)?), ("3", None));
    Ok(())
}

pub async fn a_lock_that_is_left_is_named_and_released_when_asked(stack: &mut Stack) -> Result<()> {
    let site = open(stack).await?;
    let namespace = &site.namespace;

    // When a pod is killed, the CLI names its lock
    plan(&site, "1")?;
    let (cli, pod) = start_apply(&site).await?;
    let id = lock(&site)?.context("the apply holds no lock")?;
    kill(&site, &pod)?;
    let (holder, remedy) = (
        "left by Job prod-app-2 (apply by alice",
        format!("--unlock {id}"),
    );
    check(
        cli.wait_with_output()?,
        1,
        &["it was killed", holder, &remedy],
    )?;

    // So does a later plan, and only that lock's id releases it
    namespace.run(&["delete", "pod", &pod])?;
    site.run(
        "plan --unlock another",
        1,
        &[holder, "whose pod is gone", &remedy],
    )?;
    assert_eq!(lock(&site)?, Some(id));
    site.run(&format!("plan {remedy}"), 0, &["prod: planned"])?;

    // When the backend refuses the state, the pod stays until it is saved, even if it is encrypted
    namespace.secret("variables", json!({ "TF_ENCRYPTION": ENCRYPTION }))?;
    plan(&site, "2")?;
    let (cli, pod) = start_apply(&site).await?;
    let role = |verb: &str| {
        let verbs = ["get", "list", "create", "delete", verb];
        let patch =
            json!([{ "op": "replace", "path": "/rules/0/verbs", "value": verbs }]).to_string();
        namespace.run(&[
            "patch",
            "role/argocd-stack-runner",
            "--type=json",
            "--patch",
            &patch,
        ])
    };
    role("watch")?;
    release(&site, &pod)?;
    eventually("the pod has the only copy of the state", async || {
        ensure!(namespace.run(&["logs", &pod])?.contains("not saved yet"));
        Ok(())
    })
    .await?;
    role("update")?;
    check(
        cli.wait_with_output()?,
        1,
        &["the state is saved after all"],
    )?;
    ensure!(namespace.state(STATE)?["encrypted_data"].is_string());
    site.run("plan", 0, &["prod: unchanged"]).map(drop)
}

async fn open(stack: &Stack) -> Result<Site> {
    let mut site = Site::open(&stack.cluster, None).await?;
    // The key is as pasted on Windows, with no final line end.
    let key = site.gitea.add_deploy_key(&site.repository).await?;
    let key = key.trim_end().replace('\n', "\r\n");
    let hosts = site.gitea.known_hosts_line().await?;
    site.namespace.secret(
        "ssh",
        json!({ "ssh-privatekey": key, "known_hosts": hosts }),
    )?;
    site.namespace.secret("variables", json!({}))?;
    site.runner["secrets"] = json!(["ssh", "variables"]);
    site.runner["repository"] = site.repository.ssh_url.clone().into();
    site.configure("")?;
    site.write("app/main.tf", CODE)?;
    site.push()?;
    Ok(site)
}

fn plan(site: &Site, round: &str) -> Result<()> {
    let backend = format!("-backend-config=namespace={}", site.namespace.name);
    let variables =
        json!({ "TF_VAR_round": round, "TF_WORKSPACE": "blue", "TF_CLI_ARGS_init": backend });
    site.namespace.config_map("variables", variables)?;
    site.run("plan --retries 0", 0, &["prod: planned"])
        .map(drop)
}

/// Returns the CLI and the pod's name, once the apply waits.
async fn start_apply(site: &Site) -> Result<(Child, String)> {
    let cli = site.command("apply --yes")?.spawn()?;
    let pod = eventually("the apply waits", async || {
        let running = "--field-selector=status.phase=Running";
        let pod = site.namespace.run(&[
            "get",
            "pods",
            running,
            "--output=jsonpath={.items[0].metadata.name}",
        ])?;
        site.namespace
            .run(&["exec", &pod, "--", "test", "-e", "/tmp/waiting"])?;
        Ok(pod)
    });
    Ok((cli, pod.await?))
}

fn release(site: &Site, pod: &str) -> Result<()> {
    site.namespace
        .run(&["exec", pod, "--", "touch", "/tmp/go"])
        .map(drop)
}

fn signal(cli: &Child, name: &str) -> Result<()> {
    Command::new("sh")
        .args(["-c", &format!("kill -{name} {}", cli.id())])
        .succeed()
        .map(drop)
}

/// Ends the pod's container from its node, with no warning. Even a forced deletion gives one.
fn kill(site: &Site, pod: &str) -> Result<()> {
    let pod = site.namespace.get(&format!("pod/{pod}"))?;
    let container = text(&pod["status"]["containerStatuses"][0]["containerID"])?;
    let mut docker = Command::new("docker");
    docker.args(["exec", &text(&pod["spec"]["nodeName"])?]);
    docker.args([
        "ctr",
        "--namespace=k8s.io",
        "tasks",
        "kill",
        "--signal=SIGKILL",
    ]);
    docker
        .arg(container.trim_start_matches("containerd://"))
        .succeed()
        .map(drop)
}

fn saved_round(site: &Site) -> Result<String> {
    let state = site.namespace.state(STATE)?;
    text(&state["resources"][0]["instances"][0]["attributes"]["input"]["value"])
}

fn lock(site: &Site) -> Result<Option<String>> {
    let lease = site.namespace.get(&format!("lease/lock-{STATE}"))?;
    Ok(lease["spec"]["holderIdentity"].as_str().map(String::from))
}
