//! The shapes in which `oidc` arrives from other modules. `tests/oidc.tftest.hcl` has the plain ones.

use anyhow::Result;
use serde_json::{Value, json};

use crate::calls::{LATER, final_module};
use crate::sandbox::{OLDEST_TOFU, Sandbox, TERRAFORM, TOFU, yaml};

const CLIENT: &str = r#"issuer = "https://sso.example.test", clientID = "argocd""#;

/// Each `oidc`, and what it adds to [`CLIENT`] in `oidc.config`. Null means unknown at plan time.
fn shapes() -> Vec<(&'static str, Value)> {
    let own = json!({"clientSecret": "$oidc.default.clientSecret"});
    let public = json!({"enablePKCEAuthentication": true});
    vec![
        ("{ CLIENT, clientSecret = null }", public.clone()),
        (r#"{ CLIENT, clientSecret = sensitive("") }"#, public),
        (
            "{ CLIENT, clientSecret = sensitive(local.later) }",
            own.clone(),
        ),
        ("tomap({ CLIENT, clientSecret = local.later })", own.clone()),
        (r#"sensitive({ CLIENT, clientSecret = "hush" })"#, own),
        (
            r#"tomap({ CLIENT, clientSecret = sensitive("$sso:secret"), enablePKCEAuthentication = true })"#,
            json!({"clientSecret": "$sso:secret", "enablePKCEAuthentication": true}),
        ),
        (
            r#"{ issuer = local.later, clientID = local.later, rootCA = local.later, clientSecret = "hush" }"#,
            Value::Null,
        ),
        ("jsondecode(local.later)", Value::Null),
    ]
}

fn plan_every_shape(engine: &'static str) -> Result<()> {
    let mut configuration = LATER.to_owned();
    for (index, (oidc, _)) in shapes().iter().enumerate() {
        let oidc = oidc.replace("CLIENT", CLIENT);
        let arguments = format!("cluster_issuer = \"letsencrypt-prod\"\noidc = {oidc}");
        configuration += &final_module(&format!("shape{index}"), &arguments);
    }
    let sandbox = Sandbox::new(engine)?;
    sandbox.plan_text(&configuration)?.warns(&[]);
    let plan = sandbox.planned()?;

    for (index, (oidc, mut expected)) in shapes().into_iter().enumerate() {
        let values = plan.output(&format!("shape{index}"));
        if expected.is_null() {
            assert!(values.is_null(), "{oidc}");
            continue;
        }
        expected["name"] = "OIDC".into();
        expected["issuer"] = "https://sso.example.test".into();
        expected["clientID"] = "argocd".into();
        let config = yaml(&yaml(values)?["configs"]["cm"]["oidc.config"])?;
        assert_eq!(config, expected, "{oidc}");

        // An unknown secret may turn out to be a reference, which a known plan would contradict.
        let release = plan.resource(&format!("module.shape{index}.helm_release.handover"))?;
        let names_issuer = release["values"].to_string().contains("sso.example.test");
        assert_eq!(
            release["set"].to_string().contains("sso.example.test"),
            names_issuer,
            "{oidc}"
        );
        assert_eq!(names_issuer, !oidc.contains("local.later"), "{oidc}");
    }
    Ok(())
}

#[test]
fn any_part_may_be_sensitive_or_unknown_under_terraform() -> Result<()> {
    plan_every_shape(TERRAFORM)
}

#[test]
#[ignore = "slow, so `.ci/run plans` runs it"]
fn any_part_may_be_sensitive_or_unknown_under_opentofu() -> Result<()> {
    [TOFU, OLDEST_TOFU]
        .into_iter()
        .try_for_each(plan_every_shape)
}
