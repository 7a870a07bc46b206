//! The repo server's plugins, on Applications from a private repository.

#[path = "../plugins/sample.rs"]
pub mod sample;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use crate::repositories::{login, trusting};
use crate::support::command::eventually;
use crate::support::gitea::Gitea;
use crate::support::leaks;
use crate::support::stack::{Stack, text};
use sample::{AgeKey, PASSWORD, TOKEN};

const CREDENTIAL: &str = "hush-credential-3";

pub async fn applications_sync_and_a_failed_render_prunes_nothing(stack: &mut Stack) -> Result<()> {
    let (key, other_key) = (AgeKey::generate()?, AgeKey::generate()?);
    let content = tempfile::tempdir()?;
    let sources = [
        (
            "kustomized",
            json!({ "name": "kustomized-helm", "env": [
                { "name": "HELM_VALUES", "value": r"path: C:\new" },
                { "name": "HELM_ARGS", "value": "-f ../shared.yaml" },
            ] }),
        ),
        ("discovered", Value::Null),
        ("versioned", json!({ "name": "helmfile-v1.0" })),
        ("alias", json!({ "name": "helmfile-sops" })),
    ];
    sample::kustomized_chart(&content.path().join("kustomized"))?;
    sample::write(content.path(), "shared.yaml", "shared: read")?;
    for (name, _) in &sources[1..] {
        sample::helmfile(&content.path().join(name), name, &key)?;
    }
    let gitea = Gitea::start(&stack.cluster).await?;
    let repository = gitea.create_repository("plugins").await?;
    gitea.push(&repository, content.path()).await?;
    let inputs = trusting(&gitea)?
        .root(
            "repositories",
            json!({ "plugins": login(&repository.https_url) }),
        )
        .secret("credential", CREDENTIAL)
        .root(
            "helmfile_cmp_env_variables",
            json!([{ "name": "VAULT_TOKEN", "value": "${var.secrets.credential}" }]),
        )
        .root("helmfile_cmp_age_key", "${var.secrets.age}");

    // With the right key, each way of choosing a plugin syncs.
    stack.apply(&inputs.clone().secret("age", &key.file))?;
    stack.kube.apply(
        &json!({ "apiVersion": "v1", "kind": "Namespace", "metadata": { "name": "plugins" } }),
    )?;
    for (name, plugin) in &sources {
        stack
            .kube
            .apply(&application(name, &repository.https_url, plugin))?;
    }
    for (name, _) in &sources {
        eventually("the Application has synced", async || {
            stack.assert_synced_and_healthy(name)
        })
        .await?;
    }
    let kustomized = rendered(stack, "kustomized")?;
    assert_eq!(
        [&kustomized["data"]["patched"], &kustomized["data"]["path"]],
        ["by kustomize", r"C:\new"]
    );
    assert_eq!(kustomized["data"]["shared"], "read");
    for (name, _) in &sources[1..] {
        let object = rendered(stack, name)?;
        assert_eq!(
            [&object["data"]["password"], &object["data"]["token"]],
            [PASSWORD, TOKEN]
        );
        assert_eq!(object["metadata"]["annotations"]["patched"], "by kustomize");
    }
    let variable = [
        "exec",
        "deployment/argocd-repo-server",
        "--container=helmfile-cmp",
        "--",
        "sh",
        "-c",
        "echo $VAULT_TOKEN",
    ];
    assert_eq!(stack.kube.run(&variable)?.trim(), CREDENTIAL);

    // The plugins do not disturb Argo CD's own Application, and their pod is a restricted one.
    hard_refresh(stack, "argocd").await?;
    stack.assert_synced_and_healthy("argocd")?;
    let enforce = "pod-security.kubernetes.io/enforce=restricted";
    stack.kube.run(&[
        "label",
        "namespace",
        "argocd",
        enforce,
        "--overwrite",
        "--dry-run=server",
        "--warnings-as-errors",
    ])?;

    // A failed render changes nothing, and its error shows no decrypted value.
    let refuse = json!([{ "name": "ADDITIONAL_VALUES", "value": "refuse: true" }]);
    sample::write(
        content.path(),
        "alias/helmfile.yaml",
        "releases: [{name: alias, chart: ./chart, values: [guarded.yaml]}]",
    )?;
    sample::write(
        content.path(),
        "kustomized/kustomization.yaml",
        "resources: [absent.yaml]",
    )?;
    stack.kube.patch(
        "application/alias",
        &json!({ "spec": { "source": { "plugin": { "env": refuse } } } }),
    )?;
    gitea.push(&repository, content.path()).await?;
    assert_fails_and_changes_nothing(stack, "alias", "cannot use *** or").await?;
    assert_fails_and_changes_nothing(stack, "kustomized", "absent.yaml").await?;
    assert_hidden(stack, &key)?;

    // The plugin knows where the repository ends, as the real plugin server unpacks it.
    let outside = json!([{ "name": "HELM_ARGS", "value": "-f ../../shared.yaml" }]);
    stack.kube.patch(
        "application/kustomized",
        &json!({ "spec": { "source": { "plugin": { "env": outside } } } }),
    )?;
    assert_fails_and_changes_nothing(stack, "kustomized", "leads outside the repository").await?;

    // A new key reaches the sidecar in one apply. It is the wrong one.
    let replaced = text(&stack.kube.pods()?["argocd-repo-server"]["metadata"]["name"])?;
    stack.apply(&inputs.secret("age", &other_key.file))?;
    // Idle sidecars do not sit out their 30 s of grace.
    let gone = ["wait", "pod", &replaced, "--for=delete", "--timeout=15s"];
    stack.kube.run(&gone)?;
    assert_fails_and_changes_nothing(stack, "discovered", "data key").await?;
    assert_fails_and_changes_nothing(stack, "alias", "Failed to get the data key").await?;
    assert_hidden(stack, &other_key)?;

    for (name, _) in sources {
        stack.kube.run(&["delete", "application", name])?;
    }
    stack
        .kube
        .run(&["delete", "namespace", "plugins"])
        .map(drop)
}

fn rendered(stack: &Stack, name: &str) -> Result<Value> {
    let object = stack.kube.run(&[
        "get",
        "configmap",
        name,
        "--namespace=plugins",
        "--output=json",
    ])?;
    Ok(serde_json::from_str(&object)?)
}

async fn hard_refresh(stack: &Stack, name: &str) -> Result<()> {
    let (object, annotation) = (format!("application/{name}"), "argocd.argoproj.io/refresh");
    stack.kube.patch(
        &object,
        &json!({ "metadata": { "annotations": { annotation: "hard" } } }),
    )?;
    eventually("the refresh has ended", async || {
        ensure!(
            stack.kube.get(&object)?["metadata"]["annotations"][annotation].is_null(),
            "it is running"
        );
        Ok(())
    })
    .await
}

async fn assert_fails_and_changes_nothing(stack: &Stack, name: &str, error: &str) -> Result<()> {
    let before = rendered(stack, name)?;
    eventually("the Application reports the error", async || {
        hard_refresh(stack, name).await?;
        let conditions =
            stack.kube.get(&format!("application/{name}"))?["status"]["conditions"].to_string();
        ensure!(
            conditions.contains("ComparisonError") && conditions.contains(error),
            "{name} has {conditions}"
        );
        Ok(())
    })
    .await?;

    // Not even a forced sync may take the failure for an empty source.
    let forced = json!({ "operation": { "sync": { "prune": true, "syncStrategy": { "apply": { "force": true } } } } });
    stack.kube.patch(&format!("application/{name}"), &forced)?;
    eventually("the sync has been refused", async || {
        let application = stack.kube.get(&format!("application/{name}"))?;
        let state = &application["status"]["operationState"];
        ensure!(
            application["operation"].is_null() && state["phase"] == "Error",
            "{name} has {state}"
        );
        Ok(())
    })
    .await?;
    assert_eq!(rendered(stack, name)?, before);
    Ok(())
}

fn assert_hidden(stack: &Stack, key: &AgeKey) -> Result<()> {
    let private_keys = key.file.lines().filter(|line| !line.starts_with('#'));
    let secrets: Vec<_> = private_keys
        .chain(["hush-pass", TOKEN, CREDENTIAL])
        .map(String::from)
        .collect();
    leaks::assert_absent(&secrets, "Terraform's output", &stack.terraform.transcript)?;
    leaks::assert_cluster_hides(stack, &secrets)
}

fn application(name: &str, url: &str, plugin: &Value) -> Value {
    json!({
        "apiVersion": "argoproj.io/v1alpha1",
        "kind": "Application",
        "metadata": { "name": name },
        "spec": {
            "project": "default",
            "source": { "repoURL": url, "path": name, "targetRevision": "main", "plugin": plugin },
            "destination": { "name": "in-cluster", "namespace": "plugins" },
            "syncPolicy": { "automated": { "prune": true, "allowEmpty": true } },
        },
    })
}
