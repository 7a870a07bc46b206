//! An install that these modules made, whose state is gone in part or in whole.

use std::fs;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::caller::Caller;
use crate::support::inputs::Inputs;
use crate::support::leaks;
use crate::support::stack::Stack;

pub async fn no_apply_overwrites_the_install_and_adopt_restores_the_state(
    stack: &mut Stack,
) -> Result<()> {
    let inputs = Inputs::default()
        .bootstrap("argocd_projects", json!({ "team": { "destination_cluster": "in-cluster" } }))
        .root("extra_accounts", json!(["ci"]))
        .root("repositories", json!({ "shop": { "url": "https://git.example.test/shop.git", "password": "${var.secrets.git}" } }))
        .secret("git", "lost-state-git-password");
    stack.apply(&inputs)?;
    let mut caller = Caller::new(&stack.cluster, stack.terraform.directory());
    let state = fs::read(caller.state_file())?;

    let outcome = lose_and_restore(stack, &mut caller).await;
    stack.terraform.transcript += &caller.transcript;
    // Whatever happened, the next scenario finds the install with its state.
    caller.delete_temporary_files()?;
    fs::write(caller.state_file(), state)?;
    outcome.and(give_the_install_back(stack))
}

/// An adoption claims the install for its own state. This lets the scenarios' state claim it again.
pub fn give_the_install_back(stack: &Stack) -> Result<()> {
    let open = json!({ "data": { "state": "open" } });
    stack
        .kube
        .patch("configmap/argocd-secrets", &open)
        .map(drop)
}

async fn lose_and_restore(stack: &Stack, caller: &mut Caller) -> Result<()> {
    let tokens = [
        stack.pipeline_token()?,
        stack.extra_token("ci")?,
        stack.api_token("ci").await?,
    ];
    let (outputs, install) = (caller.state()?["outputs"].take(), snapshot(stack)?);
    let assert_untouched = |when| assert_unchanged(stack, &install, when);

    // Given only the key and the first install are gone, an apply gets as far as writing both.
    caller.drop_from_state(&[
        "module.bootstrap.random_password.argocd_server_secretkey",
        "module.bootstrap.helm_release.bootstrap",
    ])?;
    caller
        .apply()?
        .gave(1, &["already manages itself", "argocd-stack adopt"])?;
    assert_untouched("an apply without the key")?;

    // Without the record of the credentials in use, it does not get past the plan.
    caller.drop_from_state(&["module.bootstrap.terraform_data.found"])?;
    let stopped = caller.apply()?;
    stopped.gave(1, &["has lost terraform_data.found", "argocd-stack adopt"])?;

    for lost in [
        &["module.bootstrap"][..],
        &["module.bootstrap", "module.argocd"],
    ] {
        caller.drop_from_state(lost)?;
        caller.apply()?.gave(1, &["already exists"])?;
        assert_untouched("an apply without state")?;

        // No --yes: there is nothing to change in the cluster.
        caller.adopt(&[])?.gave(
            0,
            &["installed by argocd-stack", "kubernetes_secret_v1.redis[0]"],
        )?;
        caller.apply()?.gave(0, &["0 destroyed"])?;
        caller.delete_temporary_files()?;
        assert_untouched("restoring the state")?;
        ensure!(
            caller.state()?["outputs"] == outputs,
            "an output has changed"
        );
    }
    caller
        .terraform("plan", &["-detailed-exitcode"])?
        .gave(0, &[])?;
    for token in &tokens {
        stack
            .assert_status("a token from before", token, 200)
            .await?;
    }
    let mut secrets = vec![stack.output("key")?, stack.output("argocd_admin_password")?];
    secrets.extend([
        stack.kube.secret("argocd-redis", "auth")?,
        "lost-state-git-password".into(),
    ]);
    leaks::assert_absent(
        &[&secrets[..], &tokens].concat(),
        "what was printed",
        &caller.transcript,
    )
}

pub fn assert_unchanged(stack: &Stack, before: &[(String, Value)], when: &str) -> Result<()> {
    let now = snapshot(stack)?;
    let changed = before.iter().filter(|entry| !now.contains(entry));
    let changed = Vec::from_iter(changed.map(|entry| &entry.0));
    ensure!(changed.is_empty(), "{when} changed {changed:?}");
    Ok(())
}

/// Argo CD's own objects by name: what they are, and what they hold.
pub fn snapshot(stack: &Stack) -> Result<Vec<(String, Value)>> {
    let list = stack
        .kube
        .get("pods,deployments,statefulsets,configmaps,secrets,applications,appprojects")?;
    let objects = list["items"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(|object| {
            let name = format!("{} {}", object["kind"], object["metadata"]["name"]);
            // The releases argocd-secrets and argocd-tokens-* record which state applied them, and when.
            let is_passing = name.contains("argocd-handover")
                || name.contains("argocd-secrets")
                || name.contains("argocd-tokens-")
                || name.contains("sh.helm.release")
                || !object["metadata"]["deletionTimestamp"].is_null();
            // A first handover syncs every object, and any later one adds this option.
            let spec = object["spec"]
                .to_string()
                .replace(",\"ApplyOutOfSyncOnly=true\"", "");
            (!is_passing).then(|| {
                (
                    name,
                    json!([object["metadata"]["uid"], spec, object["data"]]),
                )
            })
        });
    Ok(objects.collect())
}
