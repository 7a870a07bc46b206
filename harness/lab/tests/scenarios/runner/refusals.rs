//! Plans that cannot work.

use std::time::Instant;

use anyhow::{Result, ensure};
use serde_json::json;

use super::site::Site;
use crate::support::stack::Stack;

const CODE: &str = r#"resource "terraform_data" "one" {}"#;
const QUOTES_A_VALUE: &str = r#"
variable "login" {
  type = map(string)
  validation {
    condition     = length(var.login.password) > 99
    error_message = "The password ${var.login.password} is too short."
  }
}
"#;
const ENCRYPTION: &str = r#"
key_provider "pbkdf2" "main" {
  passphrase = "hush-a-long-passphrase"
  iterations = 200000
}
method "aes_gcm" "main" {
  keys = key_provider.pbkdf2.main
}
state {
  method = method.aes_gcm.main
}
plan {
  method = method.aes_gcm.main
}
"#;

pub async fn each_mistake_fails_within_a_minute_by_name(stack: &mut Stack) -> Result<()> {
    let mut site = Site::open(&stack.cluster, None).await?;
    site.namespace
        .secret("variables", json!({ "TF_ENCRYPTION": ENCRYPTION }))?;
    site.configure("")?;
    site.write("app/main.tf", CODE)?;
    site.push()?;

    let missing_image = "lab.invalid/no-tofu:1";
    for (key, wrong, named) in [
        (
            "secrets",
            json!(["git", "cloud"]),
            "secret \"cloud\" not found",
        ),
        (
            "image",
            json!(missing_image),
            "the image lab.invalid/no-tofu:1 cannot be pulled",
        ),
        ("secrets", json!(["variables"]), "could not read Username"),
        (
            "namespace",
            json!("default"),
            "may not get serviceaccounts in namespace \"default\"",
        ),
    ] {
        let right = site.runner.clone();
        site.runner[key] = wrong;
        site.configure("")?;
        fails(&site, named)?;
        site.runner = right;
    }
    site.configure("")?;
    site.run("runs", 0, &["could not start"])?;

    site.write("app/new.tf", "")?;
    fails(&site, "infra/app/new.tf has changes that are not committed")?;
    fails(&site, &format!("Cannot fetch commit {}", site.commit()?))?;

    site.write("app/new.tf", "terraform {\n  backend \"local\" {}\n}\n")?;
    site.push()?;
    fails(&site, "would be lost with the pod")?;

    site.write("app/new.tf", &large_output("git"))?;
    site.push()?;
    fails(&site, "The plan is too large to store")?;

    // An error that quotes a variable is shown without the value
    site.namespace.config_map(
        "variables",
        json!({ "TF_VAR_login": "{ password = \"hush<&>word\" }" }),
    )?;
    site.write("app/new.tf", QUOTES_A_VALUE)?;
    site.push()?;
    fails(&site, "The password (hidden) is too short")?;

    // None of that stands in the way of a sound plan, which may take several Secrets
    site.write("app/new.tf", &large_output("ssh"))?;
    site.push()?;
    site.run("plan --retries 0", 0, &["+ create output large"])?;
    ensure!(site.namespace.saved_plans()? > 1, "it is in one Secret");

    // The next plan replaces them all, and trims the history. It is encrypted, as its state is
    site.write("app/new.tf", "")?;
    site.push()?;
    site.write("../.gitignore", "local.auto.tfvars")?;
    site.write("app/local.auto.tfvars", "")?;
    add_what_is_not_to_be_removed(&site)?;
    site.run(
        "plan --retries 0",
        0,
        &[
            "+ create terraform_data.one",
            "Git ignores infra/app/local.auto.tfvars",
        ],
    )?;
    let jobs = site.namespace.run(&[
        "get",
        "jobs",
        "--selector=argocd-stack/state",
        "--output=name",
    ])?;
    ensure!(
        jobs.lines().count() == 20 && jobs.contains("prod-app-100\n"),
        "{jobs}"
    );
    site.run("apply --yes", 0, &["prod: applied"])?;
    site.namespace
        .run(&["get", "job/theirs", "cronjob/prod-app-drift"])?;
    ensure!(
        site.namespace.saved_plans()? == 0,
        "a part of the plan is left"
    );
    let state = site.namespace.state("tfstate-default-prod-app")?;
    ensure!(state["encrypted_data"].is_string() && state["resources"].is_null());
    site.assert_nothing_leaked()
}

/// An output with two copies of a program of the image. That makes a plan of about 20 MB with git,
/// and of 6 MB with ssh.
fn large_output(program: &str) -> String {
    format!(
        "output \"large\" {{ value = [for i in range(2) : filebase64(\"/usr/bin/{program}\")] }}\n"
    )
}

fn fails(site: &Site, named: &str) -> Result<()> {
    let started = Instant::now();
    site.run("plan", 1, &[named, "prod: failed"])?;
    ensure!(
        started.elapsed().as_secs() < 60,
        "`{named}` took a minute or more"
    );
    ensure!(site.namespace.saved_plans()? == 0, "a plan was saved");
    Ok(())
}

/// Adds an old apply with many plans after it, and a Job and a CronJob that are not the runner's.
fn add_what_is_not_to_be_removed(site: &Site) -> Result<()> {
    let pod =
        json!({ "restartPolicy": "Never", "containers": [{ "name": "none", "image": "none" }] });
    let spec = json!({ "completions": 0, "template": { "spec": pod } });
    let job = |metadata| json!({ "apiVersion": "batch/v1", "kind": "Job", "metadata": metadata, "spec": spec });
    let mut items = Vec::from_iter((100..122).map(|number| {
        job(json!({
            "name": format!("prod-app-{number}"),
            "labels": { "argocd-stack/state": "prod-app" },
            "annotations": { "argocd-stack/action": if number == 100 { "apply" } else { "plan" } },
        }))
    }));
    items.insert(0, job(json!({ "name": "theirs" })));
    let namespace = &site.namespace;
    namespace.apply(&json!({ "apiVersion": "v1", "kind": "List", "items": items }))?;
    namespace.run(&[
        "create",
        "cronjob",
        "prod-app-drift",
        "--image=none",
        "--schedule=0 0 29 2 *",
    ])?;
    let last = "job/prod-app-121";
    namespace
        .run(&["wait", last, "--for=condition=Complete"])
        .map(drop)
}
