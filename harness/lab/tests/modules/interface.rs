//! Names and defaults are a promise to callers. A change here is a breaking one, or an addition.

use std::collections::BTreeMap;

use anyhow::Result;

use crate::declarations::declarations;

const REQUIRED: &str = "required";

/// Of the inputs that both modules have.
const SHARED: [(&str, &str); 8] = [
    ("adopt", "null"),
    ("argocd_version", "null"),
    ("image_mirror", "null"),
    ("image_pull_secrets", "[]"),
    ("kustomized_helm_cmp_enabled", "true"),
    ("token_lifetime", "null"),
    ("token_renew_before", "null"),
    ("token_rotation", "{}"),
];

fn assert_interface(module: &str, inputs: &[(&str, &str)], outputs: &[&str]) -> Result<()> {
    let variables = declarations(module, "variable")?;
    let defaults: BTreeMap<_, _> = variables
        .iter()
        .map(|(name, block)| {
            (
                name.as_str(),
                block.get("default").map_or(REQUIRED, String::as_str),
            )
        })
        .collect();
    assert_eq!(defaults, inputs.iter().copied().chain(SHARED).collect());
    assert_eq!(
        declarations(module, "output")?.keys().collect::<Vec<_>>(),
        outputs
    );
    Ok(())
}

#[test]
fn the_final_module_keeps_its_names_and_defaults() -> Result<()> {
    let inputs = [
        ("accounts_pipeline_tokens", REQUIRED),
        ("admin_enabled", "false"),
        (
            "app_autosync",
            "{ allow_empty = false, prune = true, self_heal = true }",
        ),
        ("argocd_labels", "{}"),
        ("argocd_namespace", "null"),
        ("argocd_project", "null"),
        ("base_domain", REQUIRED),
        ("chart_source", "null"),
        ("cluster_issuer", r#""selfsigned-issuer""#),
        ("cluster_name", REQUIRED),
        ("dependency_ids", "{}"),
        ("exec_enabled", "false"),
        ("extra_accounts", "[]"),
        ("handover_timeout", r#""15m""#),
        ("helm_values", "[]"),
        ("helmfile_cmp_age_key", "null"),
        ("helmfile_cmp_enabled", "true"),
        ("helmfile_cmp_env_variables", "[]"),
        ("helmfile_cmp_version", "null"),
        ("high_availability", "{ enabled = false }"),
        ("namespace", "null"),
        ("oidc", "null"),
        ("oidc_skip_tls_verify", "null"),
        ("rbac", "{}"),
        ("repo_server_aadpodidbinding", "null"),
        ("repo_server_azure_workload_identity_clientid", "null"),
        ("repo_server_iam_role_arn", "null"),
        ("repositories", "{}"),
        ("repository_credentials", "{}"),
        ("resources", "{}"),
        ("server_secretkey", REQUIRED),
        ("ssh_known_hosts", "null"),
        ("subdomain", r#""apps""#),
        ("target_revision", "null"),
    ];
    assert_interface(".", &inputs, &["extra_tokens", "id", "url", "values"])
}

#[test]
fn the_bootstrap_keeps_its_names_and_defaults() -> Result<()> {
    let inputs = [
        ("admin_password_hash", "null"),
        ("argocd_projects", "{}"),
        ("create_namespace", "true"),
        ("helm_values", "[{ argo-cd = {} }]"),
        ("helmfile_cmp_enabled", "false"),
        ("install_timeout", r#""15m""#),
        ("namespace", r#""argocd""#),
        ("pipeline_token", "null"),
        ("registered_tokens", "{}"),
        ("server_secretkey", "null"),
        ("server_secretkey_rotation", "null"),
    ];
    let outputs = [
        "argocd_accounts_pipeline_tokens",
        "argocd_admin_password",
        "argocd_auth_token",
        "argocd_namespace",
        "argocd_project_names",
        "argocd_server_secretkey",
        "id",
    ];
    assert_interface("bootstrap", &inputs, &outputs)
}

#[test]
fn credentials_are_sensitive() -> Result<()> {
    let inputs = [
        (".", "accounts_pipeline_tokens"),
        (".", "helmfile_cmp_age_key"),
        (".", "helmfile_cmp_env_variables"),
        (".", "repositories"),
        (".", "repository_credentials"),
        (".", "server_secretkey"),
        ("bootstrap", "admin_password_hash"),
        ("bootstrap", "pipeline_token"),
        ("bootstrap", "server_secretkey"),
    ];
    for (module, name) in inputs {
        let variable = &declarations(module, "variable")?[name];
        assert_eq!(
            variable.get("sensitive"),
            Some(&"true".to_owned()),
            "{name} of {module}"
        );
    }
    Ok(())
}
