//! An Argo CD 2.12 as devops-stack-module-argocd leaves it, with its users' Applications.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use argocd_stack_lab::{Example, Workspace};
use argocd_stack_token::SigningKey;
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use serde_json::{Value, json};

use super::caller::Caller;
use super::git_server::{image, serve_repository};
use crate::support::command::{Succeed, eventually};
use crate::support::stack::{Stack, text};

pub const VERSION: &str = "v2.12.3";
pub const APPLICATIONS: usize = 100;
/// Holds the users' workloads and the Git server.
pub const SHOP: &str = "adoption-shop";
pub const CRD: &str = "crd/applications.argoproj.io";
pub const OPEN_OPERATION: &str = "/spec/versions/0/schema/openAPIV3Schema/properties/operation/x-kubernetes-preserve-unknown-fields";

/// Names the archive of the chart that the old module installs, to start from in place of the bundled chart.
const ARCHIVE: &str = "ARGOCD_STACK_OLD_CHART_ARCHIVE";
const REPOSITORY: &str = "git://git.adoption-shop.svc/argocd.git";

/// Copies the fixture beside a copy of the modules.
pub fn caller(stack: &Stack) -> Result<Caller> {
    let root = stack.cluster.directory().join("adoption");
    if root.exists() {
        fs::remove_dir_all(&root)?;
    }
    let workspace = Workspace::refresh(&root)?;
    let directory = root.join("caller");
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/scenarios/adoption/fixture");
    stack
        .cluster
        .command("cp")
        .arg("-R")
        .args([&fixture, &directory])
        .succeed()?;
    for (example, file) in [
        ("minimal", "providers.tf"),
        ("kind", "variables.tf"),
        ("kind", "versions.tf"),
    ] {
        fs::copy(workspace.example(example).join(file), directory.join(file))?;
    }
    fs::copy(
        stack.terraform.directory().join(Example::VARIABLES),
        directory.join(Example::VARIABLES),
    )?;

    let wrapper = directory.join("repository/argocd");
    fs::rename(wrapper.join("Chart.yaml.in"), wrapper.join("Chart.yaml"))?;
    fs::create_dir(wrapper.join("charts"))?;
    if let Some(archive) = std::env::var_os(ARCHIVE) {
        fs::copy(&archive, wrapper.join("charts/argo-cd.tgz"))
            .with_context(|| format!("{ARCHIVE} is {archive:?}"))?;
    } else {
        let chart = root.join("argo-cd");
        stack
            .cluster
            .command("cp")
            .arg("-R")
            .args([&root.join("charts/argocd"), &chart])
            .succeed()?;
        let renamed =
            fs::read_to_string(chart.join("Chart.yaml"))?.replace("name: argocd", "name: argo-cd");
        fs::write(chart.join("Chart.yaml"), renamed)?;
        stack
            .cluster
            .command("helm")
            .args(["package", "--destination"])
            .args([wrapper.join("charts"), chart])
            .succeed()?;
    }
    Ok(Caller::new(&stack.cluster, &directory))
}

/// Returns account => token, as the old module's outputs would.
pub async fn install(stack: &Stack, caller: &mut Caller) -> Result<Value> {
    stack.cluster.load_earlier_argocd(VERSION)?;
    serve_repository(stack, &caller.directory)?;
    caller.terraform("init", &[])?.gave(0, &[])?;
    caller.apply()?.gave(0, &[])?;
    let outputs = caller.state()?["outputs"].take();

    // Stands for the official CRD, which refuses unknown fields.
    if stack.kube.get(CRD)?.pointer(OPEN_OPERATION).is_some() {
        let patch = json!([{ "op": "remove", "path": OPEN_OPERATION }]).to_string();
        stack
            .kube
            .run(&["patch", CRD, "--type=json", "--patch", &patch])?;
    }
    let mut values: Value = yaml_serde::from_str(&text(&outputs["values"]["value"])?)?;
    values["argo-cd"]["crds"] = json!({ "install": std::env::var_os(ARCHIVE).is_some() });
    let own = json!({ "path": "chart/argocd", "helm": { "releaseName": "argocd", "values": values.to_string() } });
    let items = [
        project("argocd"),
        project("shop"),
        application("argocd", "argocd", own),
    ];
    wait_for_rollouts(stack)?;
    stack
        .kube
        .apply(&json!({ "apiVersion": "v1", "kind": "List", "items": items }))?;
    let workloads = (0..APPLICATIONS).map(|number| {
        let name = format!("shop-{number}");
        let jsonnet = json!({ "extVars": [
            { "name": "name", "value": name },
            { "name": "image", "value": image(stack) },
        ] });
        let mut shop = application(
            &name,
            SHOP,
            json!({ "path": "chart/workload", "directory": { "jsonnet": jsonnet } }),
        );
        shop["metadata"]["finalizers"] = json!(["resources-finalizer.argocd.argoproj.io"]);
        shop
    });
    // A comparison that met the restarting repo server is not tried again for minutes.
    eventually("the old Application is synced", async || {
        let refresh = "argocd.argoproj.io/refresh=normal";
        stack
            .kube
            .run(&["annotate", "--overwrite", "application/argocd", refresh])?;
        stack.assert_synced_and_healthy("argocd")
    })
    .await?;
    wait_for_rollouts(stack)?;
    let list =
        json!({ "apiVersion": "v1", "kind": "List", "items": workloads.collect::<Vec<_>>() });
    stack
        .kube
        .kubectl(&["create", "--filename=-"])
        .input(&list.to_string())?
        .succeed()?;
    wait_until_synced(stack, APPLICATIONS + 1).await?;

    let key = SigningKey::new(text(&outputs["key"]["value"])?)?;
    let mut tokens = outputs["tokens"]["value"].clone();
    for claims in tokens.as_object_mut().context("no tokens")?.values_mut() {
        let parts = [r#"{"alg":"HS256","typ":"JWT"}"#.into(), text(claims)?];
        let message = parts
            .map(|part| BASE64_URL_SAFE_NO_PAD.encode(part))
            .join(".");
        *claims = format!("{message}.{}", key.sign(message.as_bytes())).into();
    }
    Ok(tokens)
}

/// The entries that the old module's other providers would have left in the state.
pub fn add_state_entries(caller: &Caller) -> Result<[&'static str; 3]> {
    let entries = [
        (
            "module.argocd.argocd_application.this",
            "argoproj-labs/argocd",
        ),
        (
            "module.argocd_bootstrap.jwt_hashed_token.argocd",
            "camptocamp/jwt",
        ),
        (
            "module.argocd_bootstrap.null_resource.this",
            "hashicorp/null",
        ),
    ];
    let mut state = caller.state()?;
    for (address, provider) in entries {
        let parts: Vec<_> = address.split('.').collect();
        state["resources"].as_array_mut().context("no resources")?.push(json!({
            "module": parts[..2].join("."), "mode": "managed", "type": parts[2], "name": parts[3],
            "provider": format!("provider[\"registry.terraform.io/{provider}\"]"),
            "instances": [{ "schema_version": 0, "attributes": { "id": "1" } }],
        }));
    }
    fs::write(caller.state_file(), state.to_string())?;
    Ok(entries.map(|entry| entry.0))
}

/// Until this many Applications are synced and healthy, and no others exist.
pub async fn wait_until_synced(stack: &Stack, count: usize) -> Result<()> {
    let template = "{range .items[*]}{.status.sync.status}{.status.health.status}{.operation.sync.revision}{'\\n'}{end}";
    eventually("the Applications are synced", async || {
        let states = stack.kube.run(&[
            "get",
            "applications",
            &format!("--output=jsonpath={template}"),
        ])?;
        let synced = states
            .lines()
            .filter(|state| *state == "SyncedHealthy")
            .count();
        ensure!(
            synced == count && states.lines().count() == count,
            "{synced} of {count} are"
        );
        Ok(())
    })
    .await
}

fn wait_for_rollouts(stack: &Stack) -> Result<()> {
    stack.kube.run(&[
        "rollout",
        "status",
        "deployment,statefulset",
        "--timeout=3m",
    ])?;
    stack
        .kube
        .run(&[
            "rollout",
            "status",
            "deployment/git",
            "--timeout=3m",
            "--namespace",
            SHOP,
        ])
        .map(drop)
}

fn project(name: &str) -> Value {
    json!({
        "apiVersion": "argoproj.io/v1alpha1", "kind": "AppProject", "metadata": { "name": name },
        "spec": {
            "sourceRepos": [REPOSITORY],
            "destinations": [{ "name": "in-cluster", "namespace": "*" }],
            "clusterResourceWhitelist": [{ "group": "*", "kind": "*" }],
        },
    })
}

fn application(name: &str, namespace: &str, mut source: Value) -> Value {
    source["repoURL"] = REPOSITORY.into();
    source["targetRevision"] = "v1".into();
    json!({
        "apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": { "name": name },
        "spec": {
            "project": if namespace == SHOP { "shop" } else { "argocd" },
            "source": source,
            "destination": { "name": "in-cluster", "namespace": namespace },
            "syncPolicy": { "automated": { "prune": true, "selfHeal": true }, "retry": { "limit": 5 } },
        },
    })
}
