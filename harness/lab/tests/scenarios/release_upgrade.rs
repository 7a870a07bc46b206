//! The promises to those who run the release: an upgrade loses nothing, and neither does a destroy.

use std::collections::BTreeMap;
use std::fs;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use argocd_stack_lab::argocd_version;
use argocd_stack_ops::guard::{self, Policy};
use serde_json::{Value, json};

use crate::git_source::{CURRENT, Caller};
use crate::support::cli::argocd_stack;
use crate::support::command::{Succeed, eventually};
use crate::support::stack::{Stack, text};
use crate::support::world;

const RELEASE: &str = "d76affee506f7a7eaea60dbd6546fdde983199c9";
/// The name of the user's project, Application, namespace and Deployment.
const WORKLOAD: &str = "bakery";
const FINALIZER: &str = "resources-finalizer.argocd.argoproj.io";

pub async fn the_release_upgrades_in_one_apply_and_a_destroy_spares_workloads(
    stack: &mut Stack,
) -> Result<()> {
    let caller = Caller::new(stack, "terraform")?;
    fetch_the_release(stack, &caller)?;
    write_the_users_inputs(&caller, "bootstrap")?;
    stack.destroy()?;
    let remove_workload = ["delete", "namespace", WORKLOAD, "--ignore-not-found"];
    stack.kube.run(&remove_workload)?;

    let upgraded = install_and_upgrade(stack, &caller).await;

    // When all is destroyed. The next scenario needs that too, so it happens whatever came before
    let started = Instant::now();
    let destroyed = caller.destroy();
    let workload = upgraded?;
    destroyed?;

    // Then Argo CD and its roles are gone in time, and the workload runs on
    ensure!(started.elapsed() < Duration::from_secs(300));
    ensure!(!stack.kube.exists("namespace/argocd")?);
    let roles = (stack.kube).run(&["get", "clusterroles,clusterrolebindings", "--output=name"])?;
    ensure!(!roles.contains("argocd"), "{roles}");
    ensure!(
        running_workload(stack)? == workload,
        "the destroy replaced the workload"
    );
    (stack.kube).run(&[&remove_workload[..], &["--wait=false"]].concat())?;
    Ok(())
}

/// The other commands' JSON is pinned in the CLI's tests. This one needs a running lab.
pub async fn lab_env_keeps_its_json_fields(stack: &mut Stack) -> Result<()> {
    let printed = argocd_stack(&stack.cluster)?
        .args(["lab", "env", "--json", "--name", &world::name().to_string()])
        .succeed()?;
    let variables: Value = serde_json::from_str(&printed)?;
    for name in [
        "ARGOCD_AUTH_TOKEN",
        "ARGOCD_OPTS",
        "ARGOCD_SERVER",
        "CHECKPOINT_DISABLE",
        "KUBECONFIG",
        "LAB_DIR",
        "PATH",
        "TF_CLI_CONFIG_FILE",
    ] {
        ensure!(variables[name].is_string(), "{name} is missing");
    }
    Ok(())
}

/// Returns the workload as [`running_workload`] does.
async fn install_and_upgrade(stack: &Stack, caller: &Caller) -> Result<Vec<Value>> {
    // Given the release, with a user's Application running and the admin logged in
    caller.initialise(RELEASE, RELEASE)?;
    caller.run(&["apply", "-auto-approve"])?;
    deploy_the_workload(stack)?;
    let before = credentials(stack, caller)?;
    let session = stack.api.login("admin", &before["admin_password"]).await?;
    let workload = eventually("the workload runs", async || running_workload(stack)).await?;

    // When only `ref` moves, and one apply follows
    caller.initialise(RELEASE, CURRENT)?;
    caller.run(&["plan", "-out=upgrade"])?;
    let plan = caller.run(&["show", "-json", "upgrade"])?;
    let report = guard::check(plan.as_bytes(), &Policy::default())?;
    ensure!(!report.blocked, "{:#?}", report.findings);
    caller.run(&["apply", "upgrade"])?;

    // Then every credential is the same and works
    stack.assert_synced_and_healthy("argocd")?;
    let after = credentials(stack, caller)?;
    for (name, value) in &before {
        ensure!(after[name] == *value, "the upgrade changed {name}");
    }
    for (what, token) in [
        ("the pipeline token", &before["pipeline_token"]),
        ("the extra account's token", &before["ci_token"]),
        ("the admin's session", &session),
    ] {
        stack.assert_status(what, token, 200).await?;
    }
    stack.api.login("admin", &before["admin_password"]).await?;

    // And the workload has its pod and its Application, and nothing is left to do
    ensure!(
        running_workload(stack)? == workload,
        "the upgrade replaced the workload"
    );
    assert_the_application_owns_the_workload(stack)?;
    caller.run(&["plan", "-detailed-exitcode"])?;

    // And when the two blocks become one, which changes the path of the bootstrap's chart
    let pods = stack.kube.pods()?;
    write_the_users_inputs(caller, "argocd")?;
    caller.initialise(CURRENT, CURRENT)?;
    caller.run(&["apply", "-auto-approve"])?;

    // Then no credential and no pod has changed. Helm's annotations raise each Deployment's generation,
    // which Argo CD shows as Progressing for a moment, and no handover follows that would wait for it.
    eventually("Argo CD is healthy", async || {
        stack.assert_synced_and_healthy("argocd")
    })
    .await?;
    ensure!(
        credentials(stack, caller)? == before,
        "the move changed a credential"
    );
    let replaced = stack.kube.replaced_since(&pods)?;
    ensure!(replaced.is_empty(), "the move replaced {replaced:?}");
    caller.run(&["plan", "-detailed-exitcode"])?;
    Ok(workload)
}

fn fetch_the_release(stack: &Stack, caller: &Caller) -> Result<()> {
    let mut git = stack.cluster.command("git");
    git.current_dir(env!("CARGO_MANIFEST_DIR"));
    let checkout = git.args(["rev-parse", "--show-toplevel"]).succeed()?;
    let tag = format!("{RELEASE}:refs/tags/release");
    caller
        .git(&["fetch", "--update-shallow", checkout.trim_end(), &tag])
        .with_context(|| {
            format!(
                "the release's commit {RELEASE} cannot be read from this repository's history. \
                 In a shallow clone, run `git fetch --unshallow` first"
            )
        })
        .map(drop)
}

/// What the user adds to `examples/kind`, in which the block `installer` makes the first install.
fn write_the_users_inputs(caller: &Caller, installer: &str) -> Result<()> {
    let mut inputs = json!({ "module": { "argocd": {
        "argocd_version": argocd_version(),
        "extra_accounts": ["ci"],
        "handover_timeout": "5m",
    } } });
    let first = &mut inputs["module"][installer];
    first["argocd_version"] = argocd_version().into();
    first["argocd_projects"] = json!({ WORKLOAD: { "destination_cluster": "in-cluster" } });
    let key = format!("${{module.{installer}.argocd_server_secretkey}}");
    let outputs = json!({ "output": {
        "ci_token": { "value": "${module.argocd.extra_tokens.ci}", "sensitive": true },
        "key": { "value": key, "sensitive": true },
    } });
    fs::write(caller.path("user_override.tf.json"), inputs.to_string())?;
    fs::write(caller.path("user.tf.json"), outputs.to_string())?;
    Ok(())
}

/// Every credential by name, as Terraform gives it out and as the cluster holds it.
fn credentials(stack: &Stack, caller: &Caller) -> Result<BTreeMap<&'static str, String>> {
    let mut found = BTreeMap::new();
    let outputs = caller.outputs()?;
    for (name, output) in [
        ("admin_password", "argocd_admin_password"),
        ("ci_token", "ci_token"),
        ("pipeline_token", "argocd_auth_token"),
        ("signing_key", "key"),
    ] {
        found.insert(name, text(&outputs[output]["value"]).context(output)?);
    }
    for key in [
        "accounts.ci.tokens",
        "accounts.pipeline.tokens",
        "admin.password",
        "admin.passwordMtime",
        "server.secretkey",
    ] {
        found.insert(key, stack.kube.secret("argocd-secret", key)?);
    }
    found.insert("redis_password", stack.kube.secret("argocd-redis", "auth")?);
    Ok(found)
}

/// The chart server is the nearest repository, so the workload is one of the chart's
/// `extraObjects`, and the only object that its Application syncs.
fn deploy_the_workload(stack: &Stack) -> Result<()> {
    let server = stack.kube.get("deployment/argocd-server")?;
    let labels = json!({ "app": WORKLOAD });
    let deployment = json!({
        "apiVersion": "apps/v1",
        "kind": "Deployment",
        "metadata": { "name": WORKLOAD },
        "spec": {
            "selector": { "matchLabels": labels },
            "template": { "metadata": { "labels": labels }, "spec": {
                "terminationGracePeriodSeconds": 1,
                "containers": [{
                    "name": "main",
                    "image": server["spec"]["template"]["spec"]["containers"][0]["image"],
                    "command": ["sleep", "infinity"],
                }],
            } },
        },
    });
    let mut source = stack.kube.get("application/argocd")?["spec"]["source"].take();
    source["targetRevision"] = "main".into();
    source["helm"] = json!({ "valuesObject": {
        "crds": { "install": false },
        "extraObjects": [deployment],
    } });
    stack.kube.run(&["create", "namespace", WORKLOAD])?;
    let application = json!({
        "apiVersion": "argoproj.io/v1alpha1",
        "kind": "Application",
        "metadata": { "name": WORKLOAD, "finalizers": [FINALIZER] },
        "spec": {
            "project": WORKLOAD,
            "source": source,
            "destination": { "name": "in-cluster", "namespace": WORKLOAD },
        },
        "operation": { "sync": {
            "resources": [{ "group": "apps", "kind": "Deployment", "name": WORKLOAD }],
        } },
    });
    stack.kube.apply(&application).map(drop)
}

/// Without this, a destroy would have no reason to delete the workload.
fn assert_the_application_owns_the_workload(stack: &Stack) -> Result<()> {
    let application = stack.kube.get(&format!("application/{WORKLOAD}"))?;
    ensure!(application["metadata"]["finalizers"] == json!([FINALIZER]));
    ensure!(application["metadata"]["deletionTimestamp"].is_null());
    let resources = &application["status"]["resources"];
    let is_the_workload = |it: &Value| it["kind"] == "Deployment" && it["name"] == WORKLOAD;
    ensure!(
        resources
            .as_array()
            .is_some_and(|all| all.iter().any(is_the_workload)),
        "the Application does not list its Deployment: {resources}"
    );
    Ok(())
}

/// The UIDs of the Deployment and its pod. The pod must run, and neither be on its way out.
fn running_workload(stack: &Stack) -> Result<Vec<Value>> {
    let get = [
        "get",
        "deployments,pods",
        "--output=json",
        "--namespace",
        WORKLOAD,
    ];
    let list: Value = serde_json::from_str(&stack.kube.run(&get)?)?;
    let Some([deployment, pod]) = list["items"].as_array().map(Vec::as_slice) else {
        bail!("the workload is not one Deployment with one pod: {list}");
    };
    ensure!(pod["status"]["phase"] == "Running", "{}", pod["status"]);
    let uid = |object: &Value| {
        let metadata = &object["metadata"];
        ensure!(
            metadata["deletionTimestamp"].is_null(),
            "{} is being deleted",
            metadata["name"]
        );
        Ok(metadata["uid"].clone())
    };
    [deployment, pod].into_iter().map(uid).collect()
}
