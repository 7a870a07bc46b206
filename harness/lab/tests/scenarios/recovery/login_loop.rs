//! The causes of a login loop, made by hand, with Gitea as the issuer.

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::clinic::{self, assert_finds, assert_nothing_to_recover, assert_sound, recover};
use crate::support::command::eventually;
use crate::support::gitea_oidc::ClientKind;
use crate::support::inputs::Inputs;
use crate::support::sso::{HOSTS, Sso};
use crate::support::stack::Stack;

const SERVER: &str = "deployment/argocd-server";

pub async fn each_cause_is_named_and_a_stale_server_is_cured(stack: &mut Stack) -> Result<()> {
    let sso = Sso::start(stack, ClientKind::Confidential).await?;
    stack.apply(&Inputs::default())?;
    sso.serve().await?;
    clinic::stop_self_healing(stack).await?;

    let outcome = provoke(stack, &sso).await;

    stack.kube.patch(
        "configmap/argocd-cm",
        &json!({ "data": { "oidc.config": null, "dex.config": null } }),
    )?;
    clinic::set_self_heal(stack, true)?;
    // The next scenario gets a process that remembers no issuer.
    stack.kube.run(&["rollout", "restart", SERVER])?;
    stack
        .kube
        .run(&["rollout", "status", SERVER, "--timeout=120s"])?;
    eventually("Argo CD has healed itself", async || {
        stack.assert_synced_and_healthy("argocd")
    })
    .await?;
    outcome
}

async fn provoke(stack: &Stack, sso: &Sso) -> Result<()> {
    let configure = |changes: Value| {
        let mut oidc = sso.settings();
        oidc["clientSecret"] = sso.app.client_secret.clone().into();
        oidc.as_object_mut()
            .expect("a map")
            .extend(changes.as_object().cloned().expect("a map"));
        stack.kube.patch(
            "configmap/argocd-cm",
            &json!({ "data": { "oidc.config": oidc.to_string() } }),
        )
    };

    // Given a server that started without OIDC, and no user who has met the loop yet
    configure(json!({}))?;
    assert_finds(stack, &[("server-stale", "TLS trust")]).await?;
    assert_login_loops(stack, sso).await?;

    recover(stack, &["Restart Deployment argocd-server"])?;

    eventually("Traefik has found the new pod", async || {
        sso.assert_login_works().await
    })
    .await?;
    assert_nothing_to_recover(stack)?;

    // A reload that leaves the issuer and its trust alone makes nothing stale
    configure(json!({ "name": "Renamed" }))?;
    eventually("the server has reloaded", async || {
        ensure!(
            stack.api.get("/api/v1/settings", None).await?.body["oidcConfig"]["name"] == "Renamed"
        );
        Ok(())
    })
    .await?;
    eventually("the Application has seen the restart end", async || {
        stack.assert_synced_and_healthy("argocd")
    })
    .await?;
    assert_sound(stack)?;
    assert_differing_keys_are_found(stack).await?;

    // A user info endpoint that fails shows only after a login
    configure(json!({ "enableUserInfoGroups": true, "userInfoPath": "/nowhere" }))?;
    assert_login_loops(stack, sso).await?;
    assert_finds(stack, &[("login-errors", "user info")]).await?;

    // A wrong secret and audience, and addresses that do not fit
    configure(json!({ "clientSecret": "wrong", "allowedAudiences": ["other"] }))?;
    let urls = json!({ "data": { "additionalUrls": "[http://plain.example.test]" } });
    stack.kube.patch("configmap/argocd-cm", &urls)?;
    assert_finds(
        stack,
        &[
            ("client-refused", "invalid client secret"),
            ("oidc-audience", "clientID"),
            ("url-unlisted", HOSTS[1]),
            ("cookie-over-http", "plain.example.test"),
        ],
    )
    .await?;

    // Another issuer, which is not there, and Dex beside it
    configure(
        json!({ "issuer": format!("{}/moved", sso.gitea.url()), "rootCA": "no certificate" }),
    )?;
    stack.kube.patch(
        "configmap/argocd-cm",
        &json!({ "data": { "dex.config": "connectors: []" } }),
    )?;
    assert_finds(
        stack,
        &[
            ("server-stale", "still verifies sessions with"),
            ("issuer-unreachable", "/moved"),
            ("oidc-invalid", "rootCA"),
            ("dex-beside-oidc", "both"),
        ],
    )
    .await
}

/// The loop: a login ends with a session cookie, and the server then refuses that session.
async fn assert_login_loops(stack: &Stack, sso: &Sso) -> Result<()> {
    eventually("a new session is refused", async || {
        let page = sso.browser()?.log_in(HOSTS[0], &sso.admin).await?;
        let session = page.token.context("the login set no cookie")?;
        stack.assert_status("the new session", &session, 401).await
    })
    .await
}

/// A second pod starts with a key that the first never had.
async fn assert_differing_keys_are_found(stack: &Stack) -> Result<()> {
    let set_key = |key: &str| {
        let patch = json!({ "stringData": { "server.secretkey": key } });
        stack.kube.patch("secret/argocd-secret", &patch)
    };
    set_key("a-key-that-the-first-pod-never-had")?;
    stack.kube.run(&["scale", SERVER, "--replicas=2"])?;
    (stack.kube).run(&["rollout", "status", SERVER, "--timeout=120s"])?;
    let found = assert_finds(stack, &[("server-keys-differ", "login cookie")]).await;
    set_key(&stack.output("key")?)?;
    stack.kube.run(&["scale", SERVER, "--replicas=1"])?;
    // While it drains it may answer the next step, and its log goes with it.
    eventually("the second pod is gone", async || {
        let servers = "app.kubernetes.io/name=argocd-server";
        ensure!(stack.kube.select_pods(servers)?.len() == 1);
        Ok(())
    })
    .await?;
    found
}
