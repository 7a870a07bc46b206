//! From the first plan to the destroy.

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::site::Site;
use crate::support::command::eventually;
use crate::support::stack::{Stack, text};

const STATE: &str = "tfstate-default-prod-app";
const PLAN: &str = "tfstate-part-0-prod-app.plan";
/// No variable is marked as sensitive.
const CODE: &str = r#"
variable "namespace" {}
variable "password" {}
variable "token" {}
variable "size" {}

resource "kubernetes_config_map_v1" "main" {
  metadata {
    name      = "main"
    namespace = var.namespace
  }
  data = { password = var.password, token = var.token, size = var.size }
}

output "password" {
  value = var.password
}
"#;
const EXTRA: &str = r#"
resource "kubernetes_config_map_v1" "extra" {
  metadata {
    name      = "extra"
    namespace = var.namespace
  }
}
"#;

pub async fn only_the_approved_plan_is_applied_and_drift_shows(stack: &mut Stack) -> Result<()> {
    let mut site = Site::open(&stack.cluster, None).await?;
    site.runner["drift_schedule"] = "0 0 29 2 *".into();
    let apps = &site.namespace.apps;
    site.namespace
        .run(&["create", "configmap", "main", "-n", apps])?;
    site.directory = format!(
        "{{ path = 'app', imports = [{{ address = 'kubernetes_config_map_v1.main', id = '{apps}/main' }}] }}"
    );
    create(&site)?;
    change_and_delete(&site)?;
    refuse_other_plans(&site).await?;
    find_drift(&site).await?;
    destroy(&site)?;
    site.assert_nothing_leaked()
}

fn set_secrets(site: &Site, version: &str) -> Result<()> {
    let file = format!("token = \"hush-token-{version}\"\r\n");
    let data = json!({ "TF_VAR_password": format!("hush-{version}"), "token.auto.tfvars": file });
    site.namespace.secret("variables", data)
}

/// The ConfigMaps that the code has made, as `name=size`.
fn made(site: &Site) -> Result<String> {
    let fields = "--output=jsonpath={range .items[*]}{.metadata.name}={.data.size} {end}";
    let own = "--field-selector=metadata.name!=kube-root-ca.crt";
    let get = ["get", "configmaps", "-n", &site.namespace.apps, own, fields];
    Ok(site.namespace.run(&get)?.trim().into())
}

fn create(site: &Site) -> Result<()> {
    set_secrets(site, "one")?;
    site.namespace.config_map(
        "variables",
        json!({ "TF_VAR_namespace": site.namespace.apps }),
    )?;
    site.configure("")?;
    site.write("app/main.tf", CODE)?;
    site.write("app/extra.tf", EXTRA)?;
    site.write("app/terraform.tfvars", "size = \"small\"")?;
    let commit = site.push()?;

    site.run(
        "plan --env prod",
        0,
        &[
            "fetching commit",
            "Plan: 1 to import, 1 to add",
            "+ create kubernetes_config_map_v1.extra",
        ],
    )?;
    assert_eq!((site.namespace.saved_plans()?, &*made(site)?), (1, "main="));
    site.run("apply --env prod", 2, &["pass --yes"])?;
    assert_eq!(site.last_run()?["result"], "planned");
    site.run(
        "apply --env prod --yes",
        0,
        &["kubernetes_config_map_v1.extra: create", "prod: applied"],
    )?;
    assert_eq!(
        (site.namespace.saved_plans()?, &*made(site)?),
        (0, "extra= main=small")
    );
    let state = site.namespace.state(STATE)?;
    assert_eq!(state["outputs"]["password"]["value"], "hush-one");

    let log = format!(
        "kubectl --context prod -n {} logs -f job/prod-app-2",
        site.namespace.name
    );
    site.run(
        "runs",
        0,
        &[&commit[..10], "alice <alice@example.test>  applied", &log],
    )
    .map(drop)
}

fn change_and_delete(site: &Site) -> Result<()> {
    // Values from Git are shown, and neither the old nor the new ones from the Secret
    set_secrets(site, "two")?;
    site.write("app/terraform.tfvars", "size = \"large\"")?;
    std::fs::remove_file(site.path("app/extra.tf"))?;
    site.push()?;
    let blocked = "BLOCKED: kubernetes_config_map_v1.extra";
    site.run(
        "plan",
        1,
        &[blocked, "\"small\" -> \"large\"", "data.token: (sensitive)"],
    )?;
    site.run("apply --yes", 1, &[blocked])?;
    assert_eq!(made(site)?, "extra= main=small");

    // An approval needs no new plan, although it makes a new commit
    site.configure(
        "approvals = [{ address = 'kubernetes_config_map_v1.extra', expires = 2999-01-01 }]",
    )?;
    site.push()?;
    site.run("apply --yes", 0, &["prod: applied"])?;
    assert_eq!(made(site)?, "main=large");
    Ok(())
}

async fn refuse_other_plans(site: &Site) -> Result<()> {
    let (namespace, last_apply) = (&site.namespace, text(&site.last_run()?["job"])?);
    site.write("app/terraform.tfvars", "size = \"huge\"")?;
    site.push()?;
    site.run("plan", 0, &["prod: planned"])?;

    // The CLI refuses a plan that was changed
    let plan = namespace.state(PLAN)?;
    let mut changed = plan.clone();
    changed["outputs"]["part"]["value"] =
        format!("AAAA{}", text(&plan["outputs"]["part"]["value"])?).into();
    namespace.set_state(PLAN, &changed)?;
    site.run(
        "apply --yes",
        1,
        &["not the one that was checked", "prod: refused"],
    )?;
    namespace.set_state(PLAN, &plan)?;

    // So does a Job, which here finds a sound plan in place of the one that it was started for
    let mut job = namespace.get(&format!("job/{last_apply}"))?;
    job["metadata"] = json!({ "name": "prod-app-50", "labels": { "argocd-stack/state": "prod-app" }, "annotations": job["metadata"]["annotations"] });
    (
        job["spec"]["selector"],
        job["spec"]["template"]["metadata"]["labels"],
    ) = (Value::Null, job["metadata"]["labels"].clone());
    namespace.apply(&job)?;
    assert_eq!(result_of_the_last_run(site).await?, "refused");

    // And a plan is stale once its code or its state has changed
    site.write("app/terraform.tfvars", "size = \"tiny\"")?;
    site.run(
        "apply --yes",
        1,
        &["The code has changed", "terraform.tfvars"],
    )?;
    site.write("app/terraform.tfvars", "size = \"huge\"")?;
    let mut state = namespace.state(STATE)?;
    state["serial"] = 100.into();
    namespace.set_state(STATE, &state)?;
    site.run(
        "apply --yes",
        1,
        &["The state has changed", "prod: refused"],
    )?;
    assert_eq!(made(site)?, "main=large");

    // A new plan replaces it, even one that has nothing to do
    site.write("app/terraform.tfvars", "size = \"large\"")?;
    site.push()?;
    site.run("plan", 0, &["prod: unchanged"])?;
    assert_eq!(namespace.saved_plans()?, 0);
    site.run("apply", 0, &["prod: unchanged"]).map(drop)
}

async fn find_drift(site: &Site) -> Result<()> {
    let namespace = &site.namespace;
    let check = async |name| {
        namespace.run(&["create", "job", name, "--from=cronjob/prod-app-drift"])?;
        result_of_the_last_run(site).await
    };
    assert_eq!(check("before").await?, "no drift");
    let edit = r#"--patch={"data":{"size":"edited"}}"#;
    namespace.run(&["patch", "configmap/main", "-n", &namespace.apps, edit])?;
    assert_eq!(check("after").await?, "drift");
    namespace.run(&["wait", "job/after", "--for=condition=Failed"])?;
    assert_eq!(
        (namespace.saved_plans()?, &*made(site)?),
        (0, "main=edited")
    );
    Ok(())
}

fn destroy(site: &Site) -> Result<()> {
    site.run(
        "plan --destroy",
        1,
        &["BLOCKED: kubernetes_config_map_v1.main"],
    )?;
    site.configure("allow_deletions = true")?;
    site.run("apply --yes", 1, &["pass --destroy"])?;
    site.run("apply --yes --destroy", 0, &["prod: applied"])?;
    assert_eq!(made(site)?, "");
    assert_eq!(site.last_run()?["action"], "apply --destroy");
    assert_eq!(site.namespace.get("cronjobs")?["items"], json!([]));
    assert_eq!(site.namespace.get("secret/git")?["kind"], "Secret");
    Ok(())
}

async fn result_of_the_last_run(site: &Site) -> Result<String> {
    eventually("the Job has ended", async || {
        let result = text(&site.last_run()?["result"])?;
        ensure!(result != "running");
        Ok(result)
    })
    .await
}
