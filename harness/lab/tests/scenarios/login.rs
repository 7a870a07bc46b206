//! OIDC login through the module's Ingress, with Gitea as the issuer.

use std::collections::HashSet;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use reqwest::Method;
use serde_json::{Value, json};

use crate::support::command::eventually;
use crate::support::gitea_oidc::ClientKind;
use crate::support::inputs::Inputs;
use crate::support::sso::{HOSTS, Sso};
use crate::support::stack::Stack;

const POLICY: &str = "g, argocd-admin, role:admin\ng, viewers, role:readonly\n";

pub async fn login_works_straight_after_each_apply(stack: &mut Stack) -> Result<()> {
    let mut sso = Sso::start(stack, ClientKind::Confidential).await?;
    let inputs = |sso: &Sso| {
        let mut oidc = sso.settings();
        oidc["clientSecret"] = "${var.secrets.client}".into();
        let inputs = Inputs::default().secret("client", &sso.app.client_secret);
        inputs
            .root("oidc", oidc)
            .root("rbac", json!({ "policy_csv": POLICY }))
    };

    // When the handover itself adds OIDC, with admin still on
    stack.destroy()?;
    stack.apply(&inputs(&sso))?;
    sso.serve().await?;
    sso.assert_login_works().await?;
    assert_eq!(ever_replaced(stack)?, ["argocd-server"]);
    assert_roles_hold(stack, &sso).await?;

    // When only the client secret changes
    let pods = stack.kube.pods()?;
    sso.gitea.regenerate_secret(&mut sso.app).await?;
    stack.apply(&inputs(&sso))?;
    sso.assert_login_works().await?;
    assert_eq!(stack.kube.replaced_since(&pods)?, ["argocd-server"]);

    // When only the CA changes, which is refused until it is trusted
    sso.gitea.swap_authority().await?;
    let untrusted = sso.browser()?.log_in(HOSTS[0], &sso.admin).await?;
    assert!(
        untrusted.token.is_none() && untrusted.body.contains("x509"),
        "{}",
        untrusted.body
    );
    stack.apply(&inputs(&sso))?;
    sso.assert_login_works().await?;

    assert_an_expired_login_recovers(&sso).await
}

pub async fn a_client_may_have_no_secret_or_its_own(stack: &mut Stack) -> Result<()> {
    // A public client, of which Gitea demands PKCE
    let mut sso = Sso::start(stack, ClientKind::Public).await?;
    stack.apply(&Inputs::default().root("oidc", sso.settings()))?;
    sso.serve().await?;
    sso.assert_login_works().await?;

    // A secret that Terraform never sees, and an issuer whose certificate goes unchecked
    sso.replace_client(ClientKind::Confidential).await?;
    stack.kube.apply(&json!({
        "apiVersion": "v1",
        "kind": "Secret",
        "metadata": { "name": "own-sso", "labels": { "app.kubernetes.io/part-of": "argocd" } },
        "stringData": { "client": sso.app.client_secret },
    }))?;
    let mut oidc = sso.settings();
    oidc["clientSecret"] = "$own-sso:client".into();
    oidc["rootCA"] = Value::Null;
    stack.apply(
        &Inputs::default()
            .root("oidc", oidc)
            .root("oidc_skip_tls_verify", true),
    )?;
    sso.assert_login_works().await
}

/// The fault that the server's checksum exists to prevent.
pub async fn a_stale_server_loops_until_it_is_replaced(stack: &mut Stack) -> Result<()> {
    // Given a server that started without OIDC, and then had it patched in
    let sso = Sso::start(stack, ClientKind::Public).await?;
    stack.apply(&Inputs::default())?;
    sso.serve().await?;
    let mut oidc = sso.settings();
    oidc["enablePKCEAuthentication"] = true.into();
    stack.kube.patch(
        "configmap/argocd-cm",
        &json!({ "data": { "oidc.config": oidc.to_string() } }),
    )?;

    // Then a login sets its cookie, and the session is refused all the same
    let browser = sso.browser()?;
    let landing = eventually("the server offers OIDC", async || {
        let page = browser.log_in(HOSTS[0], &sso.admin).await?;
        ensure!(page.token.is_some(), "{}", page.body);
        Ok(page)
    })
    .await?;
    assert_eq!(landing.json()?, json!({}));
    assert_eq!(
        browser
            .get(&format!("https://{}/api/v1/applications", HOSTS[0]))
            .await?
            .status,
        401
    );
    assert!(
        stack
            .kube
            .logs()?
            .contains("Failed to verify session token")
    );

    // When the same settings come through the module, login works
    stack.apply(&Inputs::default().root("oidc", oidc))?;
    sso.assert_login_works().await
}

/// The workloads that have had more than one pod template.
fn ever_replaced(stack: &Stack) -> Result<Vec<String>> {
    let owners = "--output=jsonpath={.items[*].metadata.ownerReferences[0].name}";
    let owners = (stack.kube).run(&["get", "replicasets,controllerrevisions", owners])?;
    let mut seen = HashSet::new();
    let again = owners.split(' ').filter(|owner| !seen.insert(*owner));
    Ok(again.map(String::from).collect())
}

async fn assert_roles_hold(stack: &Stack, sso: &Sso) -> Result<()> {
    let applications = format!("https://{}/api/v1/applications", HOSTS[0]);
    let viewer = sso.gitea.create_user("viewer", &["viewers"]).await?;
    let stranger = sso.gitea.create_user("stranger", &[]).await?;
    for (user, visible, sync_status) in
        [(&stranger, 0, 403), (&viewer, 1, 403), (&sso.admin, 1, 200)]
    {
        let browser = sso.browser()?;
        browser.log_in(HOSTS[0], user).await?;
        let listed = browser.get(&applications).await?;
        assert_eq!(listed.status, 200);
        assert_eq!(
            listed.json()?["items"].as_array().map_or(0, Vec::len),
            visible,
            "{}",
            user.name
        );
        let sync = browser
            .send_json(
                Method::POST,
                &format!("{applications}/argocd/sync"),
                &json!({}),
            )
            .await?;
        assert_eq!(sync.status, sync_status, "{}: {}", user.name, sync.body);
    }
    // The policy does not mention the pipeline, which keeps its grant.
    assert_eq!(
        stack
            .argocd(&["account", "can-i", "sync", "applications", "*/*"])?
            .trim(),
        "yes"
    );
    Ok(())
}

async fn assert_an_expired_login_recovers(sso: &Sso) -> Result<()> {
    sso.gitea
        .set_token_lifetime(Duration::from_secs(20))
        .await?;
    let browser = sso.browser()?;
    let expired = browser
        .log_in(HOSTS[0], &sso.admin)
        .await?
        .token
        .context("no session")?;
    let applications = format!("https://{}/api/v1/applications", HOSTS[0]);
    assert_eq!(browser.get(&applications).await?.status, 200);
    eventually("the session has expired", async || {
        ensure!(browser.get(&applications).await?.status == 401);
        Ok(())
    })
    .await?;

    let again = browser.log_in(HOSTS[0], &sso.admin).await?;

    assert!(again.redirects <= 10 && again.token.as_ref() != Some(&expired));
    assert_eq!(again.json()?["loggedIn"], true);
    Ok(())
}
