//! `resources` and `rbac` have the type `any`, so that a misspelt key can be seen.

use anyhow::{Context, Result};
use hcl_edit::parser::parse_body;

use crate::calls::{LATER, final_module};
use crate::sandbox::{OLDEST_TOFU, Sandbox};

/// The type that the release gave an input, with its defaults.
fn released_type(input: &str) -> Result<String> {
    let pins = parse_body(include_str!("released/final.hcl"))?;
    let inputs = &pins.get_attribute("inputs").context("inputs")?.value;
    let inputs = inputs.as_func_call().and_then(|it| it.args.get(0));
    let mut inputs = inputs.and_then(|it| it.as_object()).into_iter().flatten();
    let found = inputs.find(|(key, _)| key.as_ident().is_some_and(|it| it.as_str() == input));
    let optional = found.and_then(|(_, value)| value.expr().as_func_call());
    let kind = optional.and_then(|it| it.args.get(0));
    Ok(kind.context(input.to_owned())?.to_string())
}

#[test]
fn they_keep_their_released_defaults_and_name_a_misspelt_key() -> Result<()> {
    let resources = r#"{
        repoServer = "large"
        server = { limits = { cpu = 2, gpu = "hush" }, request = { cpu = 1 } }
        redis = null
        controller = { requests = { cpu = null } }
    }"#;
    let rbac = r#"{ policy = "hush", scopes = null }"#;
    let mut configuration =
        final_module("given", &format!("resources = {resources}\nrbac = {rbac}"));
    // These variables turn the same values into what the release made of them.
    for (name, value) in [("resources", resources), ("rbac", rbac)] {
        let kind = released_type(name)?;
        configuration += &format!("variable \"{name}\" {{\ntype = {kind}\ndefault = {value}\n}}\n");
    }
    configuration += &final_module("released", "resources = var.resources\nrbac = var.rbac");
    configuration += LATER;
    configuration += &final_module(
        "late",
        "resources = { server = { limits = { cpu = local.later } } }\nrbac = { policy_csv = local.later }",
    );
    let sandbox = Sandbox::new(OLDEST_TOFU)?;

    sandbox.plan_text(&configuration)?.warns(&[
        "resources has keys that have no effect: repoServer, server.limits.gpu, server.request.",
        "rbac has keys that have no effect: policy.",
    ]);

    let plan = sandbox.planned()?;
    assert!(plan.output("given").is_string());
    assert_eq!(plan.output("given"), plan.output("released"));
    Ok(())
}
