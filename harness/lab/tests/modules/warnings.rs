use anyhow::Result;

use crate::calls::{bootstrap, final_module};
use crate::sandbox::{Sandbox, TERRAFORM};

#[test]
fn inputs_that_may_surprise_are_named_at_plan_time() -> Result<()> {
    let arguments = r#"
        oidc = { issuer = "https://sso.example.test", clientID = "a", clientSecret = "hush", scopes = ["email"] }
        chart_source = { repository = "https://charts.example.test", chart = "argo-cd", version = "9.5.21" }
        target_revision = "v7.3.0"
        helm_values = [{ argo-cd = { sever = { replicas = 2 }, configs = { cm = { "dex.config" = "connectors: []" } } } }]"#;

    let outcome = Sandbox::new(TERRAFORM)?.plan_text(&final_module("argocd", arguments))?;

    outcome.warns(&[
        "oidc has keys that Argo CD does not read: scopes.",
        "For a private CA, set oidc.rootCA.",
        "dex.config in helm_values is set beside OIDC.",
        r#"target_revision ("v7.3.0") has no effect"#,
        "Some values have no effect: - sever",
        "The official chart 9.5.21 installs an Argo CD that has known critical vulnerabilities.",
    ]);
    Ok(())
}

#[test]
fn both_modules_warn_of_the_vulnerable_release_that_would_run() -> Result<()> {
    let overridden = r#"
        argocd_version = "v3.4.15"
        helm_values = [{ argo-cd = { global = { image = { tag = "v3.5.8" } } } }]"#;
    let configuration = [
        bootstrap("bootstrap", r#"argocd_version = "3.4.14""#),
        final_module("argocd", overridden),
    ];

    let outcome = Sandbox::new(TERRAFORM)?.plan_text(&configuration.concat())?;

    outcome.succeeds();
    outcome.says(&[
        "Argo CD v3.4.14 has known critical vulnerabilities.",
        "Argo CD v3.5.8 has known critical vulnerabilities.",
    ]);
    Ok(())
}
