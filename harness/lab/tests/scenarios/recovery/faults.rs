//! Faults made by hand, many at once.

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::clinic::{self, assert_finds, assert_nothing_to_recover, assert_sound, recover};
use super::permissions::missing_permissions_are_named;
use super::remedies::each_remedy_cures_its_fault;
use crate::support::command::eventually;
use crate::support::inputs::Inputs;
use crate::support::stack::{Stack, text};

const CONTROLLER: &str = "statefulset/argocd-application-controller";

pub async fn each_fault_is_named_and_the_curable_are_cured(stack: &mut Stack) -> Result<()> {
    stack.apply(&Inputs::default())?;
    missing_permissions_are_named(stack)?;
    let undo = break_settings(stack)?;
    let named = assert_finds(
        stack,
        &[
            ("rbac-malformed", "policy.typo.csv, line 2"),
            ("secret-reference", "$nowhere:token"),
            ("accounts-broken", "passwordMtime"),
            ("token-unlisted", "output argocd_auth_token"),
            ("token-expiring", "\"soon\""),
            ("secret-in-application", "info[0].value"),
            ("handover-unfinished", "pending"),
            ("resource-missing", "argocd-initial-admin-secret"),
        ],
    )
    .await;
    for (object, patch) in undo {
        stack.kube.patch(object, &patch)?;
    }
    named?;
    stack
        .kube
        .run(&["create", "secret", "generic", "argocd-initial-admin-secret"])?;

    broken_workloads_are_cured(stack).await?;
    a_sync_that_gave_up_is_restarted(stack).await?;

    // An Application that cannot be compared, and then none at all
    let astray = json!({ "spec": { "source": { "path": "astray" } } });
    stack.kube.patch("application/argocd", &astray)?;
    assert_finds(
        stack,
        &[
            ("application-conditions", "astray"),
            ("application-status", "cannot be compared"),
        ],
    )
    .await?;
    stack.kube.run(&["delete", "application/argocd"])?;
    recover(stack, &["Create Application argocd"])?;

    assert_nothing_to_recover(stack)?;
    stack.apply(&Inputs::default())?;
    assert_sound(stack)?;

    each_remedy_cures_its_fault(stack).await
}

/// Returns the patches that undo them. Self-healing leaves keys alone that the chart does not set.
fn break_settings(stack: &Stack) -> Result<Vec<(&'static str, Value)>> {
    let now = argocd_stack_token::now();
    let tokens = json!([{ "id": "soon", "iat": now - 80 * 86_400, "exp": now + 3600 }]);
    let listed = stack.kube.get("secret/argocd-secret")?["data"]["accounts.pipeline.tokens"].take();
    let extension = "extensions: [{name: x, backend: {services: [{url: 'http://x.test', headers: [{name: A, value: '$nowhere:token'}]}]}}]";
    let data = |key: &str, value: Value| json!({ "data": { key: value } });
    let changes = [
        (
            "configmap/argocd-cm",
            data("extension.config", extension.into()),
            data("extension.config", Value::Null),
        ),
        (
            "configmap/argocd-rbac-cm",
            data("policy.typo.csv", "# Typo\ng, dev role:admin".into()),
            data("policy.typo.csv", Value::Null),
        ),
        (
            "configmap/argocd-handover",
            data("outcome", "pending".into()),
            data("outcome", "synced".into()),
        ),
        (
            "secret/argocd-secret",
            json!({ "stringData": { "accounts.pipeline.tokens": tokens.to_string(), "accounts.ghost.passwordMtime": "2099-01-01T00:00:00Z" } }),
            json!({ "data": { "accounts.pipeline.tokens": listed, "accounts.ghost.passwordMtime": null } }),
        ),
        (
            "application/argocd",
            json!({ "spec": { "info": [{ "name": "note", "value": stack.output("key")? }] } }),
            json!({ "spec": { "info": null } }),
        ),
    ];
    stack
        .kube
        .run(&["delete", "secret/argocd-initial-admin-secret"])?;
    let mut undo = Vec::new();
    for (object, fault, correction) in changes {
        stack.kube.patch(object, &fault)?;
        undo.push((object, correction));
    }
    Ok(undo)
}

async fn broken_workloads_are_cured(stack: &Stack) -> Result<()> {
    // A controller whose image was corrected, too late for its pod. It can now heal nothing.
    let image =
        text(&stack.kube.get(CONTROLLER)?["spec"]["template"]["spec"]["containers"][0]["image"])?;
    clinic::stop_self_healing(stack).await?;
    stack
        .kube
        .run(&["set", "image", CONTROLLER, "*=localhost:9/nowhere"])?;
    assert_finds(stack, &[("workload-not-ready", "localhost:9/nowhere")]).await?;
    stack
        .kube
        .run(&["set", "image", CONTROLLER, &format!("*={image}")])?;
    clinic::set_self_heal(stack, true)?;

    // A repository server that crashes on a parameter of an earlier sync, which also shows the key
    let bad = json!({ "reposerver.log.level": "loud" });
    let mut sync = stack.kube.get("application/argocd")?["status"]["history"][0].take();
    sync["source"]["helm"]["values"] =
        json!({ "configs": { "params": bad }, "note": stack.output("key")? })
            .to_string()
            .into();
    stack.kube.patch(
        "application/argocd",
        &json!({ "status": { "history": [sync], "operationState": null } }),
    )?;
    stack
        .kube
        .patch("configmap/argocd-cmd-params-cm", &json!({ "data": bad }))?;
    stack.kube.run(&[
        "delete",
        "pod",
        "--selector=app.kubernetes.io/name=argocd-repo-server",
        "--grace-period=1",
        "--wait=false",
    ])?;

    // A Redis that follows nobody, and lets anybody in
    let script = "export REDISCLI_AUTH=$REDIS_PASSWORD; redis-cli replicaof 127.0.0.1 9; redis-cli config set requirepass ''";
    stack
        .kube
        .run(&["exec", "deployment/argocd-redis", "--", "sh", "-c", script])?;

    assert_finds(
        stack,
        &[
            ("rollout-stuck", "argocd-application-controller-0"),
            ("parameters-outdated", "reposerver.log.level"),
            ("workload-not-ready", "loud"),
            ("secret-in-application", "history"),
            ("redis-password", "without a password"),
            ("redis-master", "no master"),
        ],
    )
    .await?;

    // The Application's status still says Healthy, and is not believed
    let old = clinic::old_modules_state(stack)?;
    let ran = clinic::run(stack, old.path(), &["doctor"])?;
    ensure!(
        ran.out.contains("not safe to untaint") && !ran.out.contains("Untaint"),
        "{}",
        ran.all
    );

    recover(
        stack,
        &[
            "Delete pod argocd-application-controller-0",
            "reposerver.log.level",
            "Redis's cache",
            "history",
        ],
    )?;
    eventually("Argo CD has healed the rest", async || assert_sound(stack)).await
}

async fn a_sync_that_gave_up_is_restarted(stack: &Stack) -> Result<()> {
    const LOST: &str = "configmap/argocd-dashboard-global";
    // A self-healing sync that is already on its way would keep the long retry policy.
    eventually("Argo CD has settled", async || stack.self_sync().await).await?;
    let retry = json!({ "limit": 1, "backoff": { "duration": "1s" } });
    stack.kube.patch(
        "application/argocd",
        &json!({ "spec": { "syncPolicy": { "retry": retry } } }),
    )?;
    stack
        .kube
        .run(&["create", "quota", "full", "--hard=configmaps=0"])?;
    stack.kube.run(&[
        "wait",
        "quota/full",
        "--for=jsonpath={.status.hard.configmaps}=0",
    ])?;
    stack.kube.run(&["delete", LOST])?;
    let named = assert_finds(
        stack,
        &[
            ("sync-failed", "exceeded quota"),
            ("application-status", "OutOfSync"),
        ],
    )
    .await;
    stack.kube.run(&["delete", "quota/full"])?;
    named?;

    recover(stack, &["Restart the sync"])?;

    ensure!(stack.kube.exists(LOST)?);
    Ok(())
}
