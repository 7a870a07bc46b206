//! From devops-stack-module-argocd to these modules, to Argo CD 3, and out again.

use std::fs;

use anyhow::{Result, ensure};
use argocd_stack_lab::argocd_version;

use super::before::Before;
use super::caller::Caller;
use super::old_install::{self, CRD, OPEN_OPERATION, SHOP, VERSION};
use crate::support::command::Succeed;
use crate::support::leaks;
use crate::support::stack::Stack;

pub async fn an_old_install_is_adopted_upgraded_and_destroyed_around_its_workloads(
    stack: &mut Stack,
) -> Result<()> {
    stack.destroy()?;
    clear_cluster(stack)?;
    let mut caller = old_install::caller(stack)?;
    let outcome = migrate(stack, &mut caller).await;
    stack.terraform.transcript += &caller.transcript;
    if outcome.is_err() {
        for arguments in [
            &["get", "pods"][..],
            &["get", "application/argocd", "--output=yaml"],
            &["events"],
        ] {
            stack.terraform.transcript += &stack.kube.run(arguments).unwrap_or_default();
        }
    }
    // This install has a state of its own, so no other scenario could remove it.
    let cleared = clear_cluster(stack);
    outcome.and(cleared)
}

async fn migrate(stack: &Stack, caller: &mut Caller) -> Result<()> {
    // Given an old install, with what its users have added by hand
    let tokens = old_install::install(stack, caller).await?;
    let before = Before::use_the_install(stack, tokens).await?;

    // When its caller changes only the sources, the plan stops and names the command
    let call = caller
        .read("main.tf")?
        .replace("./old/bootstrap", "../bootstrap")
        .replace("./old", "../");
    fs::write(caller.directory.join("main.tf"), call)?;
    caller.terraform("init", &[])?.gave(0, &[])?;
    caller
        .apply()?
        .gave(1, &["Run `argocd-stack adopt` in this directory"])?;

    // A plan that fails is reported, and the directory and the cluster are left alone
    let unavailable = old_install::add_state_entries(caller)?;
    caller
        .adopt(&[])?
        .gave(2, &["application/argocd", "secret/argocd-secret", "--yes"])?;
    caller
        .adopt(&["--yes"])?
        .gave(1, &["the plan failed", "camptocamp/jwt"])?;
    ensure!(
        caller.temporary_files()?.is_empty(),
        "the failed run left files"
    );
    ensure!(stack.kube.get("application/argocd")?["spec"]["syncPolicy"]["automated"].is_object());
    caller.drop_from_state(&unavailable)?;

    // When it is adopted
    let report = [
        "installed by devops-stack-module-argocd",
        "Affected: role:operator",
        "is set to label",
        "ConfigMap/kustomized-helm-cm",
    ];
    caller.adopt(&["--yes"])?.gave(0, &report)?;
    caller.apply()?.gave(0, &["0 destroyed"])?;
    caller.delete_temporary_files()?;
    before.assert_kept(stack, caller, VERSION).await?;
    ensure!(
        stack.kube.get(CRD)?.pointer(OPEN_OPERATION).is_none(),
        "the strict CRD was replaced"
    );
    let repo_server = stack.kube.get("deployment/argocd-repo-server")?["spec"].to_string();
    ensure!(
        !repo_server.contains("\"kustomized-helm-cm\""),
        "the old plugin's volume is still there"
    );
    caller.adopt(&[])?.gave(0, &["Nothing to adopt"])?;

    // When it is upgraded
    let settings = caller.read("argocd-settings.tf")?;
    let upgraded = settings.replacen(VERSION, argocd_version(), 1);
    fs::write(caller.directory.join("argocd-settings.tf"), upgraded)?;
    caller.apply()?.gave(0, &["0 destroyed"])?;
    before.assert_kept(stack, caller, argocd_version()).await?;
    ensure!(
        stack.kube.get(CRD)?.pointer(OPEN_OPERATION).is_some(),
        "the CRD of 2.12 is still there"
    );
    let own_application = stack.kube.get("application/argocd")?.to_string();
    leaks::assert_absent(&before.secrets, "the Application", &own_application)?;
    leaks::assert_absent(&before.secrets, "the settings", &settings)?;
    leaks::assert_absent(&before.secrets, "what was printed", &caller.transcript)?;

    // When it is destroyed
    caller
        .terraform("destroy", &["-auto-approve"])?
        .gave(0, &[])?;
    ensure!(
        !stack.kube.exists("namespace/argocd")?,
        "the namespace outlived the destroy"
    );
    before.assert_workloads_untouched(stack)?;
    leaks::assert_absent(
        &before.secrets,
        "what the destroy printed",
        &caller.transcript,
    )
}

/// Also removes the CRDs, which outlive a destroy and which Helm would refuse to install over.
fn clear_cluster(stack: &Stack) -> Result<()> {
    let kube = &stack.kube;
    kube.run(&[
        "delete",
        "deployments,statefulsets,pods",
        "--all",
        "--force",
        "--wait=false",
    ])?;
    if kube.exists(CRD)? {
        let applications = kube.run(&["get", "applications", "--output=name"])?;
        if !applications.is_empty() {
            let mut patch = kube.kubectl(&[
                "patch",
                "--type=merge",
                r#"--patch={"metadata":{"finalizers":null}}"#,
            ]);
            patch.args(applications.lines()).succeed()?;
        }
    }
    let shared = "clusterroles,clusterrolebindings,crds";
    kube.run(&[
        "delete",
        shared,
        "--selector=app.kubernetes.io/part-of=argocd",
    ])?;
    kube.run(&[
        "delete",
        "namespace",
        "argocd",
        SHOP,
        "--ignore-not-found",
        "--timeout=3m",
    ])
    .map(drop)
}
