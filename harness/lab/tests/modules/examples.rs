//! Every documented call plans as it is written.

use std::fs;

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};

use crate::sandbox::{Sandbox, TERRAFORM, checkout, directories};

const VARIABLES: [(&str, &str); 20] = [
    ("admin_group_id", "0b9c1a52-7d3e-4f60-9a11-5c2e8d4b7f03"),
    (
        "age_key",
        "# hush\nAGE-SECRET-KEY-1HUSHQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQ",
    ),
    ("base_domain", "example.test"),
    ("chart_repository", "https://charts.example.test"),
    ("cluster_name", "blue"),
    ("cluster_server_id", "server"),
    ("git_password", "hush-git"),
    ("github_client_id", "argocd"),
    ("github_client_secret", "hush-github"),
    ("github_organization", "example"),
    ("image_mirror", "registry.example.test/mirror"),
    ("oidc_client_id", "argocd"),
    ("oidc_client_secret", "hush-oidc"),
    ("oidc_issuer", "https://sso.example.test"),
    ("region", "eu-west-1"),
    ("registry_password", "hush-registry"),
    ("registry_username", "puller"),
    ("repo_server_iam_role_arn", "arn:aws:iam::1:role/repo"),
    ("tenant_id", "tenant"),
    ("user_pool_id", "pool"),
];

#[test]
fn every_example_plans() -> Result<()> {
    let mut sandbox = Sandbox::new(TERRAFORM)?;
    let authority = rcgen::generate_simple_self_signed(["cluster.test".to_owned()])?;
    let certificate = BASE64_STANDARD.encode(authority.cert.pem());
    sandbox.set("cluster_ca_certificate", &certificate);
    sandbox.set("cluster_endpoint", &sandbox.endpoint()?);
    sandbox.set("staging_ca_certificate", &certificate);
    sandbox.set("staging_endpoint", &sandbox.endpoint()?);
    sandbox.set("demo_image", "registry.example.test/argocd:v3");
    for (name, value) in VARIABLES {
        sandbox.set(name, value);
    }

    // The CLI's tests plan those that have several environments.
    let is_root_module = |name: &String| checkout("examples").join(name).join("main.tf").exists();
    for example in directories("examples")?.into_iter().filter(is_root_module) {
        let outcome = sandbox.plan(&format!("examples/{example}"))?;
        outcome.says(&["helm_release.handover will be created"]);
        outcome.warns(&[]);
    }
    Ok(())
}

#[test]
fn the_call_in_the_readme_plans() -> Result<()> {
    let readme = fs::read_to_string(checkout("README.md")).context("README.md")?;
    let (_, rest) = readme
        .split_once("```hcl\n")
        .context("no HCL in README.md")?;
    let (call, _) = rest.split_once("```").context("an unclosed block")?;
    let repository = "git::https://example.com/argocd-stack.git";
    let call = call.replace(&format!("{repository}?ref=main"), "../");
    assert!(!call.contains("git::"), "an unexpected source in {call}");

    let outcome = Sandbox::new(TERRAFORM)?.plan_text(&call)?;
    outcome.warns(&["The Ingress has no class"]);
    outcome.says(&[
        "helm_release.bootstrap will be created",
        "helm_release.handover will be created",
        "module.applications.helm_release.objects[0] will be created",
    ]);
    Ok(())
}
