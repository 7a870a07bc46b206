//! The rules by which OpenShift and GKE Autopilot refuse a pod.

use std::fs;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use crate::calls::{bootstrap, final_module};
use crate::rendered::{OFFICIAL, REPLICATED, containers, name, official_chart, render, workloads};
use crate::sandbox::{OLDEST_TERRAFORM, Sandbox, TERRAFORM, checkout};

const OPENSHIFT: &str = "helmfile_cmp_enabled = true
    helm_values = [{ argo-cd = { openshift = { enabled = true } } }]";
const OWN_REDIS_USER: &str = "helm_values = [{ argo-cd = { openshift = { enabled = true }, redis = { securityContext = { runAsUser = 1000680000 } } } }]";

/// Each user or group id that these objects' pods name, as `WORKLOAD FIELD=ID`.
fn fixed_ids(objects: Vec<Value>) -> Vec<String> {
    let workloads = workloads(objects);
    assert!(!workloads.is_empty());
    let mut found = Vec::new();
    for workload in &workloads {
        let pod = &workload["spec"]["template"]["spec"];
        for holder in containers(pod).chain([pod]) {
            for field in ["runAsUser", "runAsGroup", "fsGroup"] {
                let id = &holder["securityContext"][field];
                if !id.is_null() {
                    found.push(format!("{} {field}={id}", name(workload)));
                }
            }
        }
    }
    found
}

#[test]
fn openshift_gets_no_id_but_the_callers_own() -> Result<()> {
    let sandbox = Sandbox::new(OLDEST_TERRAFORM)?;
    let calls = [
        bootstrap("bootstrap", OPENSHIFT),
        final_module("bundled", &format!("{OPENSHIFT}\n{REPLICATED}")),
        final_module("bundled_own", OWN_REDIS_USER),
        final_module(
            "official",
            &format!("{OPENSHIFT}\n{OFFICIAL}\n{REPLICATED}"),
        ),
        final_module("official_single", &format!("{OPENSHIFT}\n{OFFICIAL}")),
        final_module("official_own", &format!("{OWN_REDIS_USER}\n{OFFICIAL}")),
    ];
    sandbox.plan_text(&calls.concat())?.succeeds();
    let plan = sandbox.planned()?;
    let ours = |chart: &str, values: &Value| {
        let chart = sandbox.path("charts").join(chart);
        render(&sandbox, &chart, values).map(fixed_ids)
    };
    // With its own switch off, the bundled chart keeps its default ids as the official one does.
    let official = |call: &str| match official_chart() {
        Some(chart) => render(&sandbox, &chart, &json!([plan.output(call)])).map(fixed_ids),
        None => ours(
            "argocd",
            &json!([plan.output(call), "openshift: {enabled: false}"]),
        ),
    };

    let none: [&str; 0] = [];
    for (chart, release) in [
        ("argocd", "module.bootstrap.helm_release.bootstrap"),
        ("teardown", "module.bootstrap.helm_release.teardown"),
        ("handover", "module.bundled.helm_release.handover"),
    ] {
        assert_eq!(ours(chart, &plan.resource(release)?["values"])?, none);
    }
    assert_eq!(ours("argocd", &json!([plan.output("bundled")]))?, none);
    assert_eq!(official("official")?, none);
    assert_eq!(official("official_single")?, none);

    let own = ["argocd-redis runAsUser=1000680000"];
    assert_eq!(ours("argocd", &json!([plan.output("bundled_own")]))?, own);
    assert_eq!(official("official_own")?, own);
    Ok(())
}

/// The workloads that Autopilot refuses: those that require anti-affinity and request less than 500m of CPU.
fn refused_by_autopilot(objects: Vec<Value>) -> Result<Vec<String>> {
    let mut refused = Vec::new();
    for workload in workloads(objects) {
        let pod = &workload["spec"]["template"]["spec"];
        let anti_affinity = &pod["affinity"]["podAntiAffinity"];
        if anti_affinity["requiredDuringSchedulingIgnoredDuringExecution"].is_null() {
            continue;
        }
        let mut millicores = 0;
        for container in containers(pod) {
            let cpu = container["resources"]["requests"]["cpu"].as_str();
            let amount = cpu.and_then(|cpu| cpu.strip_suffix('m'));
            millicores += amount.context("a request in millicores")?.parse::<u32>()?;
        }
        if millicores < 500 {
            refused.push(name(&workload).to_owned());
        }
    }
    Ok(refused)
}

#[test]
fn the_documented_settings_get_replicated_redis_onto_autopilot() -> Result<()> {
    let page = fs::read_to_string(checkout("docs/security.md"))?;
    let section = page.split_once("## GKE Autopilot").context("a section")?.1;
    let example = section.split("```").nth(1).context("an example")?;

    let sandbox = Sandbox::new(TERRAFORM)?;
    let calls = final_module("plain", REPLICATED)
        + &final_module("documented", example.trim_start_matches("hcl"));
    sandbox.plan_text(&calls)?.warns(&[]);
    let plan = sandbox.planned()?;
    let chart = sandbox.path("charts/argocd");
    let rendered = |call| render(&sandbox, &chart, &json!([plan.output(call)]));

    let group = ["argocd-redis-ha-haproxy", "argocd-redis-ha-server"];
    assert_eq!(refused_by_autopilot(rendered("plain")?)?, group);
    let documented = rendered("documented")?;
    assert!(documented.iter().any(|object| name(object) == group[1]));
    assert!(refused_by_autopilot(documented)?.is_empty());
    Ok(())
}
