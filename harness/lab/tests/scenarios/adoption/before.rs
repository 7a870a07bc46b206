//! What the old install's users had, and the check that they still have it.

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::caller::Caller;
use super::old_install::{self, APPLICATIONS, SHOP};
use crate::support::stack::{Stack, text};

pub struct Before {
    tokens: Value,
    api_token: String,
    admin_password: String,
    workloads: String,
    pod: Value,
    objects: String,
    pub secrets: Vec<String>,
}

impl Before {
    pub async fn use_the_install(stack: &Stack, tokens: Value) -> Result<Self> {
        let policy = "p, role:operator, applications, update, */*, allow\n";
        stack.kube.patch(
            "configmap/argocd-rbac-cm",
            &json!({ "data": { "policy.team.csv": policy } }),
        )?;
        stack.kube.patch(
            "configmap/argocd-cm",
            &json!({ "data": { "ui.bannercontent": "Costs ${5}" } }),
        )?;
        stack.kube.apply(&json!({
            "apiVersion": "v1", "kind": "Secret",
            "metadata": { "name": "cluster-edge", "labels": { "argocd.argoproj.io/secret-type": "cluster" } },
            "stringData": { "name": "edge", "server": "https://127.0.0.1:1", "config": "{}" },
        }))?;
        let pipeline = text(&tokens["pipeline"])?;
        let reply = stack
            .api
            .post("/api/v1/account/bot/token", Some(&pipeline), &json!({}))
            .await?;
        let api_token = text(&reply.body["token"]).with_context(|| reply.body.to_string())?;
        let admin_password = stack
            .kube
            .secret("argocd-initial-admin-secret", "password")?;

        let mut secrets = vec![pipeline, admin_password.clone(), "old-git-password".into()];
        for key in [
            "server.secretkey",
            "admin.password",
            "oidc.default.clientSecret",
        ] {
            secrets.push(stack.kube.secret("argocd-secret", key)?);
        }
        secrets.push(stack.kube.secret("argocd-redis", "auth")?);
        let workloads = workloads(stack)?;
        ensure!(workloads.lines().count() == APPLICATIONS, "{workloads}");
        Ok(Self {
            tokens,
            api_token,
            admin_password,
            workloads,
            pod: running_pod(stack)?,
            objects: objects(stack)?,
            secrets,
        })
    }

    /// The Deployments are the same, and the users' pod has run without a break.
    pub fn assert_workloads_untouched(&self, stack: &Stack) -> Result<()> {
        ensure!(
            workloads(stack)? == self.workloads,
            "a workload was replaced or changed"
        );
        let pod = running_pod(stack)?;
        ensure!(pod == self.pod, "the pod {} is now {pod}", self.pod);
        Ok(())
    }

    pub async fn assert_kept(&self, stack: &Stack, caller: &Caller, version: &str) -> Result<()> {
        old_install::wait_until_synced(stack, APPLICATIONS + 1).await?;
        self.assert_workloads_untouched(stack)?;
        ensure!(
            objects(stack)? == self.objects,
            "an Application, project or Secret was replaced"
        );
        for pod in stack.kube.pods()?.values() {
            let image = text(&pod["spec"]["containers"][0]["image"])?;
            ensure!(
                image.ends_with(version) || image.contains("redis"),
                "a pod runs {image}"
            );
        }

        ensure!(
            caller.state()?["outputs"]["tokens"]["value"] == self.tokens,
            "the outputs hold other tokens"
        );
        for token in [
            &text(&self.tokens["pipeline"])?,
            &text(&self.tokens["ci"])?,
            &self.api_token,
        ] {
            stack.assert_status("an old token", token, 200).await?;
        }
        stack.api.login("admin", &self.admin_password).await?;
        ensure!(stack.kube.secret("argocd-repo-shop", "password")? == "old-git-password");
        ensure!(
            self.secrets
                .contains(&stack.kube.secret("argocd-redis", "auth")?)
        );

        let settings = &stack.kube.get("configmap/argocd-cm")?["data"];
        for (key, value) in [
            ("application.resourceTrackingMethod", "label"),
            ("oidc.tls.insecure.skip.verify", "true"),
            ("ui.bannercontent", "Costs ${5}"),
        ] {
            ensure!(settings[key] == value, "{key} is {}", settings[key]);
        }
        ensure!(stack.kube.get("configmap/argocd-rbac-cm")?["data"]["policy.team.csv"].is_string());
        Ok(())
    }
}

/// The uid of the users' one pod, and its container's id and start, which a restart would change.
fn running_pod(stack: &Stack) -> Result<Value> {
    let arguments = [
        "get",
        "pods",
        "--selector=app=shop-0",
        "--output=json",
        "--namespace",
        SHOP,
    ];
    let pods: Value = serde_json::from_str(&stack.kube.run(&arguments)?)?;
    let pod = &pods["items"][0];
    let container = &pod["status"]["containerStatuses"][0];
    let started = &container["state"]["running"]["startedAt"];
    ensure!(
        started.is_string() && pods["items"][1].is_null(),
        "shop-0 does not run exactly one pod: {pods}"
    );
    Ok(json!([
        pod["metadata"]["uid"],
        container["containerID"],
        started
    ]))
}

/// One line for each workload that an Application owns by its label.
fn workloads(stack: &Stack) -> Result<String> {
    let columns = "--output=custom-columns=:metadata.name,:metadata.uid,:metadata.generation,:metadata.deletionTimestamp";
    stack.kube.run(&[
        "get",
        "deployments",
        "--selector=argocd.argoproj.io/instance",
        "--no-headers",
        columns,
        "--namespace",
        SHOP,
    ])
}

fn objects(stack: &Stack) -> Result<String> {
    let uids = "--output=custom-columns=:metadata.name,:metadata.uid,:metadata.finalizers";
    let secrets = [
        "get",
        "secrets",
        "argocd-secret",
        "argocd-repo-shop",
        "argocd-notifications-secret",
        "cluster-edge",
        uids,
    ];
    Ok(stack.kube.run(&["get", "applications,appprojects", uids])? + &stack.kube.run(&secrets)?)
}
