//! What a plan makes of the entries: their releases, their Jobs' pods, and the size that they may have.

use anyhow::Result;
use serde_json::{Value, json};

use crate::calls::{LATER, final_module};
use crate::rendered::{render, workloads};
use crate::sandbox::{OLDEST_TERRAFORM, OLDEST_TOFU, Sandbox, TERRAFORM, yaml};

const RELEASE: &str = "module.applications.helm_release.objects[0]";

#[test]
fn a_cascade_shows_beside_unknown_values() -> Result<()> {
    let entries = r#"applications = { shop = { cascade = true, source = { repoURL = local.later, path = "shop" } } }
        cluster_metadata = { annotations = { vpc_id = local.later } }"#;
    let calls = final_module("with", entries) + &final_module("without", "") + LATER;
    for engine in [OLDEST_TERRAFORM, OLDEST_TOFU] {
        let sandbox = Sandbox::new(engine)?;
        let outcome = sandbox.plan_text(&calls)?;
        outcome.succeeds();
        assert_eq!(outcome.count("module.without.module.applications."), 0);
        assert_eq!(
            outcome.count("module.without.module.applications_takeover."),
            0
        );

        let plan = sandbox.planned()?;
        let first = yaml(&plan.resource(&format!("module.with.{RELEASE}"))?["values"][0])?;
        assert_eq!(
            first["objects"],
            json!({ "Application/shop": { "cascade": true } })
        );
    }
    Ok(())
}

#[test]
fn the_jobs_run_wherever_argo_cd_may() -> Result<()> {
    let sandbox = Sandbox::new(TERRAFORM)?;
    let arguments = r#"projects = { shop = {} }
        image_mirror = "registry.example.test"
        helm_values = [{ argo-cd = { global = { tolerations = [{ key = "tools", operator = "Exists" }] } } }]"#;
    sandbox
        .plan_text(&final_module("argocd", arguments))?
        .succeeds();
    let plan = sandbox.planned()?;
    let documents = plan.resource(&format!("module.argocd.{RELEASE}"))?["values"].as_array();
    let known: Value = documents
        .into_iter()
        .flatten()
        .filter(|it| it.is_string())
        .cloned()
        .collect();

    // The timer, whose pod the wait Job copies, and the destroy's hook.
    let jobs = workloads(render(
        &sandbox,
        &sandbox.path("charts/applications"),
        &known,
    )?);
    assert_eq!(jobs.len(), 2);
    for job in jobs {
        let pod = &job["spec"]["template"]["spec"];
        assert_eq!(pod["tolerations"][0]["key"], "tools", "{pod}");
        let image = pod["containers"][0]["image"].as_str().unwrap_or_default();
        assert!(image.starts_with("registry.example.test/"), "{image}");
    }
    Ok(())
}

#[test]
fn entries_that_are_too_large_together_are_refused() -> Result<()> {
    let with = |name: &str, text: &str| {
        let entry = format!("{{ source = {{ repoURL = \"git\", path = {text} }} }}");
        let entries = format!("applications = {{ for n in range(12) : \"a${{n}}\" => {entry} }}");
        final_module(name, &entries)
    };
    let noise = r#"join("", [for line in range(450) : base64sha512("${n} ${line}")])"#;
    let calls = with("long", r#"format("%090000d", 0)"#) + &with("dense", noise);

    let outcome = Sandbox::new(TERRAFORM)?.plan_text(&calls)?;

    assert_eq!(outcome.count("Kubernetes can store 1000 and 300 KiB"), 2);
    Ok(())
}
