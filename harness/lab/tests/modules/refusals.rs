//! Bad input stops the plan with a message that names it, and never with a failed expression.

use std::fs;

use anyhow::Result;

use crate::calls::{bootstrap, final_module};
use crate::sandbox::{OLDEST_TOFU, Sandbox, TERRAFORM, checkout};

/// Arguments, and what the errors must say. One call may be wrong in several inputs, but in one
/// way each: OpenTofu 1.9 stops at a variable's first failed validation.
type Case = (&'static str, &'static [&'static str]);

/// Terraform finds these before it plans, and then goes no further.
const MALFORMED: &[Case] = &[
    (
        r#"app_autosync = { selfheal = true }
        extra_accounts = ["team.ci", "team:ci"]
        chart_source = { archive = "missing.tgz" }
        argocd_namespace = "Argo CD"
        high_availability = { enabled = true, repoServer = {}, server = { autoscaling = { enabled = true, max = 3 } } }"#,
        &[
            "app_autosync has no key selfheal",
            r#"extra_accounts lists ["team.ci","team:ci"]"#,
            r#""missing.tgz", is missing or is no .tgz file"#,
            r#"argocd_namespace is "Argo CD""#,
            "high_availability has no key repoServer or server.autoscaling.max.",
        ],
    ),
    (
        r#"chart_source = { archive = "../large.tgz" }
        extra_accounts = ["admin"]
        high_availability = { enabled = false, server = { autoscaling = { enabled = true } } }"#,
        &[
            "is over 1 MB",
            "extra_accounts lists admin, which already exists",
            "turns autoscaling on while its enabled is false",
        ],
    ),
    (
        "high_availability = { enabled = true, server = { autoscaling = { max_replicas = 3 } } }",
        &["Each autoscaling in high_availability needs its own enabled"],
    ),
    (
        "high_availability = { enabled = true, controller = { replicas = 0 } }",
        &["are whole numbers, 1 at least"],
    ),
    (
        "high_availability = { enabled = true, repo_server = { autoscaling = { enabled = true, min_replicas = 6 } } }",
        &["min_replicas (2 by default) is above max_replicas"],
    ),
    (
        r#"high_availability = true"#,
        &["high_availability needs enabled = true or false"],
    ),
];

const UNUSABLE: &[Case] = &[
    (
        r#"argocd_version = "latest"
        image_mirror = "https://registry.example.test"
        token_lifetime = "3 months"
        token_rotation = { nobody = "1" }
        accounts_pipeline_tokens = "hush.a.token""#,
        &[
            r#"argocd_version is "latest""#,
            r#"image_mirror is "https://registry.example.test""#,
            r#"token_lifetime is "3 months""#,
            "token_rotation names nobody",
            "accounts_pipeline_tokens must be a JSON list",
        ],
    ),
    (
        r#"rbac = { policy_csv = "g, dev@example.test role:admin" }
        oidc = "clientSecret: hush"
        chart_source = { repository = "https://me:hush@charts.example.test", chart = "argo-cd", version = "1" }"#,
        &[
            "g, dev@example.test role:admin",
            "oidc must be an object",
            "The repository in chart_source holds a password",
        ],
    ),
    (
        r#"helm_values = [{ argo-cd = { configs = { rbac = { "policy.csv" = "g, ops@example.test role:admin" } } } }]
        oidc = { issuer = "https://sso.example.test/.well-known/openid-configuration", clientID = "a", clientSecret = { value = "hush" }, rootCA = "-----BEGIN PRIVATE KEY-----\nhush" }"#,
        &[
            "g, ops@example.test role:admin",
            "oidc.issuer must end before /.well-known",
            "oidc.clientSecret must be text",
            "oidc.rootCA holds a private key",
        ],
    ),
    (
        r#"oidc = { issuer = "sso.example.test", client_id = "a", client_secret = "hush", rootCA = "ca.pem", requestedScopes = "openid email", enablePKCEAuthentication = "yes" }"#,
        &[
            "oidc.issuer must be the issuer's URL",
            "oidc.clientID must be the client's id",
            "oidc.client_secret would land in a ConfigMap",
            "oidc.rootCA must be PEM text",
            "oidc.requestedScopes must be a list",
            "oidc.enablePKCEAuthentication must be true or false",
        ],
    ),
    (
        r#"chart_source = { repository = "https://me:hush@git.example.test/a.git", path = "." }
        target_revision = "main""#,
        &["The repository in chart_source holds a password"],
    ),
];

const BOOTSTRAP_MALFORMED: &[Case] = &[(
    r#"argocd_projects = { Shop = { destination_cluster = "in-cluster" } }"#,
    &[r#"argocd_projects has the keys ["Shop"]"#],
)];

const BOOTSTRAP_UNUSABLE: &[Case] = &[
    (
        r#"helm_values = [{ server = { replicas = 2 } }]
        token_renew_before = "10d"
        server_secretkey = "hush"
        server_secretkey_rotation = "spring""#,
        &[
            r#"helm_values[0] has no key "argo-cd""#,
            "token_renew_before is set, but tokens never expire",
            "server_secretkey_rotation replaces a generated key",
        ],
    ),
    (
        r#"server_secretkey = "hush"
        pipeline_token = "e30.e30.hush"
        admin_password_hash = "hush""#,
        &[
            "pipeline_token was not signed with server_secretkey",
            r#"pipeline_token is not an API token of the account "pipeline""#,
            "must be a bcrypt hash",
        ],
    ),
    (
        r#"server_secretkey = "hush"
        pipeline_token = "hush"
        token_rotation = { pipeline = "spring" }"#,
        &[
            "pipeline_token is not a JWT",
            "token_lifetime and token_rotation apply to a token that the module issues",
        ],
    ),
    (
        r#"pipeline_token = "e30.e30.hush""#,
        &["pipeline_token needs the key that signed it"],
    ),
    (
        r#"token_lifetime = "10d"
        token_renew_before = "240h""#,
        &["token_renew_before must be shorter than token_lifetime"],
    ),
];

fn refuses(of_final_module: &[Case], of_bootstrap: &[Case]) -> Result<()> {
    let mut configuration = String::new();
    for (index, (arguments, _)) in of_final_module.iter().enumerate() {
        configuration += &final_module(&format!("final{index}"), arguments);
    }
    for (index, (arguments, _)) in of_bootstrap.iter().enumerate() {
        configuration += &bootstrap(&format!("bootstrap{index}"), arguments);
    }
    let cases = of_final_module.iter().chain(of_bootstrap);
    let messages: Vec<_> = cases.flat_map(|case| case.1).copied().collect();

    let mut large_archive = fs::read(checkout("tests/empty-chart.tgz"))?;
    large_archive.resize(1_100_000, 0);

    for engine in [TERRAFORM, OLDEST_TOFU] {
        let sandbox = Sandbox::new(engine)?;
        fs::write(sandbox.path("large.tgz"), &large_archive)?;
        let outcome = sandbox.plan_text(&configuration)?;
        assert!(!outcome.passed, "{}", outcome.text);
        outcome.says(&messages);
        assert_eq!(
            outcome.count("Error:"),
            outcome.count("Error: Invalid value for variable")
                + outcome.count("precondition failed"),
            "an expression failed in {}",
            outcome.text
        );
    }
    Ok(())
}

#[test]
fn malformed_inputs_are_named() -> Result<()> {
    refuses(MALFORMED, BOOTSTRAP_MALFORMED)
}

#[test]
fn unusable_inputs_are_named_and_secrets_are_not() -> Result<()> {
    refuses(UNUSABLE, BOOTSTRAP_UNUSABLE)
}
