//! The root module with `install = true`: the inputs of each form, and the first install's values.

use anyhow::Result;
use serde_json::json;

use crate::calls::{LATER, final_module};
use crate::rendered::{render, workloads};
use crate::sandbox::{OLDEST_TERRAFORM, OLDEST_TOFU, Sandbox, TERRAFORM};

fn call(name: &str, arguments: &str) -> String {
    let host = "cluster_name = \"blue\"\nbase_domain = \"example.test\"";
    format!("module \"{name}\" {{\nsource = \"../\"\n{host}\n{arguments}\n}}\n")
}

#[test]
fn the_first_install_gets_settings_that_are_given_once() -> Result<()> {
    let sandbox = Sandbox::new(TERRAFORM)?;
    let arguments = r#"install = true
        image_mirror = "registry.example.test"
        helm_values = [{ argo-cd = { global = { tolerations = [{ key = "tools", operator = "Exists" }] } } }]
        high_availability = { enabled = true }
        token_lifetime = "30d"
        token_rotation = { pipeline = "1", ci = "1" }
        extra_accounts = ["ci"]"#;
    let official = r#"chart_source = { repository = "https://charts.example.test", chart = "argo-cd", version = "10.1.1" }
        argocd_version = "v3.4.15""#;
    let calls = call("bundled", arguments) + &call("official", &format!("{arguments}\n{official}"));
    sandbox.plan_text(&calls)?.warns(&[]);
    let plan = sandbox.planned()?;

    // Only the bundled chart can take over the first install's replicated Redis.
    for (name, count) in [("bundled", 7), ("official", 6)] {
        let bootstrap = format!("module.{name}.module.bootstrap[0]");
        let values = &plan.resource(&format!("{bootstrap}.helm_release.bootstrap"))?["values"];
        let workloads = workloads(render(&sandbox, &sandbox.path("charts/argocd"), values)?);
        assert_eq!(workloads.len(), count, "{name}");
        for workload in workloads {
            let pod = &workload["spec"]["template"]["spec"];
            assert_eq!(pod["tolerations"][0]["key"], "tools", "{pod}");
            let image = pod["containers"][0]["image"].as_str().unwrap_or_default();
            assert!(image.starts_with("registry.example.test/"), "{image}");
        }
        let renewal = format!("{bootstrap}.module.tokens.time_rotating.renewal[\"pipeline\"]");
        assert_eq!(plan.resource(&renewal)?["rotation_minutes"], json!(28800));
    }
    Ok(())
}

#[test]
fn credentials_and_settings_may_be_unknown_until_apply() -> Result<()> {
    let arguments = r#"install = true
        server_secretkey = local.later
        pipeline_token = local.later
        token_lifetime = "90d"
        admin_password_hash = local.later
        admin_enabled = true
        image_mirror = local.later
        oidc = { issuer = local.later, clientID = "argocd", clientSecret = local.later }
        oidc_skip_tls_verify = false"#;
    for engine in [OLDEST_TERRAFORM, OLDEST_TOFU] {
        let outcome = Sandbox::new(engine)?.plan_text(&(call("argocd", arguments) + LATER))?;
        outcome.warns(&[]);
        outcome.says(&["module.bootstrap[0].helm_release.bootstrap will be created"]);
    }
    Ok(())
}

#[test]
fn each_form_refuses_the_inputs_of_the_other() -> Result<()> {
    let sandbox = Sandbox::new(TERRAFORM)?;
    let missing = call("neither", "") + &call("half", "server_secretkey = \"hush\"");
    let outcome = sandbox.plan_text(&missing)?;
    outcome.says(&[
        "Nothing installs Argo CD. Set install = true",
        "accounts_pipeline_tokens is missing",
    ]);
    assert_eq!(outcome.count("Error:"), 2, "{}", outcome.text);

    let bootstrap_inputs = "create_namespace = false\nadmin_password_hash = \"hush\"";
    let mixed = final_module("both", "install = true") + &final_module("two", bootstrap_inputs);
    let outcome = sandbox.plan_text(&mixed)?;
    outcome.says(&[
        "accounts_pipeline_tokens is set beside install = true",
        "These inputs need install = true: admin_password_hash, create_namespace.",
    ]);
    assert_eq!(outcome.count("Error:"), 2, "{}", outcome.text);
    Ok(())
}
