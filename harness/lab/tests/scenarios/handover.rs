//! The main job: install, hand over, destroy.

use anyhow::Result;
use argocd_stack_lab::Workspace;
use argocd_stack_token::{Claims, SigningKey, now, verify};
use serde_json::{Value, json};

use crate::support::cli::argocd_stack;
use crate::support::command::Succeed;
use crate::support::inputs::Inputs;
use crate::support::leaks;
use crate::support::stack::{Stack, text};

const ADMIN_PASSWORD: &str = "marker-admin-password";
const CLIENT_SECRET: &str = r#"marker-oidc-secret\"$x"#;

pub async fn credentials_outlive_the_handover_and_never_leak(stack: &mut Stack) -> Result<()> {
    stack.destroy()?;
    let printed = argocd_stack(&stack.cluster)?
        .arg("credentials")
        .input(ADMIN_PASSWORD)?
        .succeed()?;
    let credentials: Value = serde_json::from_str(&printed)?;
    let (key, token) = (
        text(&credentials["server_secretkey"])?,
        text(&credentials["pipeline_token"])?,
    );
    let inputs = marked_inputs(&credentials)?;

    // Given the bootstrap alone
    stack.terraform.configure(&inputs)?;
    stack
        .terraform
        .run("apply", &["-auto-approve", "-target=module.bootstrap"])?;
    assert_eq!(stack.pipeline_token()?, token);
    stack
        .assert_status("the pipeline token", &token, 200)
        .await?;
    assert!(
        stack
            .argocd(&["proj", "list", "--output=name"])?
            .contains("team-a")
    );
    let session = stack.api.login("admin", ADMIN_PASSWORD).await?;
    stack
        .assert_status("the admin's session", &session, 200)
        .await?;
    assert_bad_tokens_are_refused(stack, &key, &token).await?;
    assert_eq!(bootstrap_leftovers(stack)?, [true; 3]);

    // When it hands over, replacing every pod, in a namespace that admits only restricted ones
    stack.kube.run(&[
        "label",
        "namespace/argocd",
        "pod-security.kubernetes.io/enforce=restricted",
    ])?;
    let pods = stack.kube.pods()?;
    stack.apply(&inputs)?;

    // Then the credentials hold, and nothing of the bootstrap's own values is left
    assert_eq!(
        stack.kube.replaced_since(&pods)?,
        pods.into_keys().collect::<Vec<_>>()
    );
    stack
        .assert_status("the pipeline token", &token, 200)
        .await?;
    assert!(stack.kube.secret("argocd-secret", "server.secretkey")? == key);
    assert!(
        stack
            .kube
            .secret("argocd-secret", "oidc.default.clientSecret")?
            == CLIENT_SECRET
    );
    assert!(
        stack
            .kube
            .secret("argocd-secret", "webhook.github.secret")?
            == "marker-webhook-secret"
    );
    let login = stack.api.login("admin", ADMIN_PASSWORD).await;
    assert!(
        matches!(
            login,
            Err(argocd_stack_ops::Error::Login { status: 401, .. })
        ),
        "the disabled admin's login is not refused with 401: {:?}",
        login.err()
    );
    assert_eq!(bootstrap_leftovers(stack)?, [false; 3]);
    assert_eq!(synced_crds(stack)?, 3);
    assert!(!stack.kube.logs()?.contains("NOAUTH"));
    assert_bootstrap_cannot_overwrite(stack)?;
    stack.terraform.assert_plan_is_empty()?;

    // And when secrets, projects and admin change, no secret shows anywhere, nor in a destroy
    let inputs = inputs
        .secret("client", "marker-second-oidc-secret")
        .secret("repository", "marker-second-repository-password")
        .bootstrap(
            "argocd_projects",
            json!({ "team-b": { "destination_cluster": "in-cluster" } }),
        )
        .root("admin_enabled", true);
    stack.apply(&inputs)?;
    stack.api.login("admin", ADMIN_PASSWORD).await?;
    assert!(stack.kube.exists("appproject/team-b")? && !stack.kube.exists("appproject/team-a")?);
    let mut secrets = stack.terraform.secrets.clone();
    secrets.push(stack.kube.secret("argocd-redis", "auth")?);
    for token in [token, stack.extra_token("ci")?] {
        secrets.extend(token.rsplit('.').next().map(String::from));
    }
    leaks::assert_cluster_hides(stack, &secrets)?;
    stack.destroy()?;
    leaks::assert_absent(&secrets, "Terraform's output", &stack.terraform.transcript)
}

/// After any other scenario, this also installs over the CRDs that a destroy leaves.
pub async fn one_apply_suffices_with_unknown_provider_settings(stack: &mut Stack) -> Result<()> {
    stack.destroy()?;

    stack.apply(&Inputs::default().with_unknown_providers())?;

    stack
        .assert_status("the pipeline token", &stack.pipeline_token()?, 200)
        .await?;
    let password = stack.output("argocd_admin_password")?;
    stack.api.login("admin", &password).await?;
    stack.terraform.assert_plan_is_empty()?;
    assert_moving_the_namespace_is_refused(stack)?;

    // A replaced release starts at the same revision, and is waited for all the same.
    stack.terraform.configure(&Inputs::default())?;
    let replace = "-replace=module.argocd.helm_release.handover";
    stack.terraform.run("apply", &["-auto-approve", replace])?;
    stack.assert_synced_and_healthy("argocd")?;
    stack.terraform.assert_plan_is_empty()?;
    let generated = [password, stack.output("key")?, stack.pipeline_token()?];
    leaks::assert_absent(
        &generated,
        "Terraform's output",
        &stack.terraform.transcript,
    )
}

fn assert_moving_the_namespace_is_refused(stack: &mut Stack) -> Result<()> {
    stack
        .terraform
        .configure(&Inputs::default().bootstrap("create_namespace", false))?;
    let (code, printed) = stack.terraform.attempt("plan", &[])?;
    assert!(
        code == 1 && printed.contains("Argo CD was installed with namespace"),
        "{printed}"
    );
    Ok(())
}

fn marked_inputs(credentials: &Value) -> Result<Inputs> {
    let mut inputs = Inputs::default();
    for name in ["server_secretkey", "pipeline_token", "admin_password_hash"] {
        inputs = inputs
            .secret(name, text(&credentials[name])?)
            .bootstrap(name, format!("${{var.secrets.{name}}}"));
    }
    let repository = |name: &str| {
        json!({
            "url": format!("https://git.example.test/{name}"),
            "username": "git",
            "password": format!("${{var.secrets.{name}}}"),
        })
    };
    for name in [
        "repository",
        "template",
        "early",
        "inline",
        "webhook",
        "chat",
    ] {
        inputs = inputs.secret(name, format!("marker-{name}-secret"));
    }
    Ok(inputs
        .secret("client", CLIENT_SECRET)
        .bootstrap("argocd_projects", json!({ "team-a": { "destination_cluster": "in-cluster" } }))
        .bootstrap_values(json!({
            "configs": { "cm": { "ui.bannercontent": "early" }, "repositories": { "early": repository("early") }, "secret": { "githubSecret": "${var.secrets.early}" } },
            "server": { "env": [{ "name": "EARLY", "value": "1" }] },
            "extraObjects": [{ "apiVersion": "v1", "kind": "ConfigMap", "metadata": { "name": "early" } }],
        }))
        .root("admin_enabled", false)
        .root("extra_accounts", json!(["ci"]))
        .root("oidc", json!({ "issuer": "https://sso.example.test", "clientID": "argocd", "clientSecret": "${var.secrets.client}" }))
        .root("repositories", json!({ "apps": repository("repository") }))
        .root("repository_credentials", json!({ "all": repository("template") }))
        .values(json!({
            "configs": { "secret": { "githubSecret": "${var.secrets.webhook}" }, "repositories": { "inline": repository("inline") } },
            "notifications": { "secret": { "items": { "chat-token": "${var.secrets.chat}" } } },
        })))
}

async fn assert_bad_tokens_are_refused(stack: &Stack, key: &str, token: &str) -> Result<()> {
    let key = SigningKey::new(key)?;
    let claims = verify(token, &key, now())?;
    let expiring = |exp| {
        Claims {
            exp: Some(exp),
            ..claims.clone()
        }
        .sign(&key)
    };
    let unlisted = Claims {
        jti: "unlisted".into(),
        ..claims.clone()
    }
    .sign(&key);
    for (what, token, status) in [
        ("a token that has yet to expire", expiring(now() + 600), 200),
        ("an expired token", expiring(now() - 600), 401),
        ("a token with an unknown id", unlisted, 401),
        (
            "a token signed with another key",
            claims.sign(&SigningKey::generate()),
            401,
        ),
    ] {
        stack.assert_status(what, &token, status).await?;
    }
    Ok(())
}

/// Whether the ConfigMap key, the variable and the object that only the bootstrap set are live.
fn bootstrap_leftovers(stack: &Stack) -> Result<[bool; 3]> {
    Ok([
        stack.kube.get("configmap/argocd-cm")?["data"]["ui.bannercontent"].is_string(),
        stack.kube.get("deployment/argocd-server")?["spec"]
            .to_string()
            .contains("EARLY"),
        stack.kube.exists("configmap/early")?,
    ])
}

fn synced_crds(stack: &Stack) -> Result<usize> {
    let application = stack.kube.get("application/argocd")?;
    let resources = application["status"]["resources"]
        .as_array()
        .into_iter()
        .flatten();
    Ok(resources
        .filter(|object| {
            object["kind"] == "CustomResourceDefinition" && object["status"] == "Synced"
        })
        .count())
}

/// What a bootstrap would run that had lost its release, or that was aimed at another namespace.
fn assert_bootstrap_cannot_overwrite(stack: &Stack) -> Result<()> {
    let directory = tempfile::tempdir()?;
    let chart = Workspace::refresh(&directory)?.root().join("charts/argocd");
    for (namespace, reason) in [
        ("argocd", "manages itself"),
        ("default", "already has an Argo CD"),
    ] {
        let mut helm = stack.cluster.command("helm");
        helm.args([
            "upgrade",
            "--install",
            "--dry-run=server",
            "--set=bootstrapFor=argocd",
        ]);
        helm.args(["--namespace", namespace, "argocd"]).arg(&chart);
        let refusal = helm.succeed().expect_err("a refusal").to_string();
        assert!(refusal.contains(reason), "{refusal}");
    }
    Ok(())
}
