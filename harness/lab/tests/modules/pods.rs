//! What a private registry or dedicated nodes need must reach every pod, the module's own included.

use anyhow::Result;
use serde_json::json;

use crate::calls::{bootstrap, final_module};
use crate::rendered::{containers, render, workloads};
use crate::sandbox::{Sandbox, TERRAFORM};

const ARGUMENTS: &str = r#"
    image_mirror = "registry.example.test:5000/mirror/"
    image_pull_secrets = ["registry"]
    helm_values = [{ argo-cd = { global = { nodeSelector = { pool = "tools" }, tolerations = [{ key = "tools", operator = "Exists" }] } } }]"#;

#[test]
fn mirror_pull_secrets_and_scheduling_reach_every_pod() -> Result<()> {
    let sandbox = Sandbox::new(TERRAFORM)?;
    let replicated = format!("{ARGUMENTS}\nhigh_availability = {{ enabled = true }}");
    let calls = bootstrap("bootstrap", ARGUMENTS) + &final_module("argocd", &replicated);
    sandbox.plan_text(&calls)?.warns(&[]);
    let plan = sandbox.planned()?;
    let first = &plan.resource("module.bootstrap.helm_release.bootstrap")?["values"];
    let handover = &plan.resource("module.argocd.helm_release.handover")?["values"];

    // The pods are Argo CD's workloads, with a single and with a replicated Redis, the chart
    // server, and the timer Job, whose pod the wait Job copies.
    for (chart, values, count) in [
        ("charts/argocd", first, 6),
        ("charts/argocd", &json!([plan.output("argocd")]), 7),
        ("charts/handover", handover, 2),
    ] {
        let workloads = workloads(render(&sandbox, &sandbox.path(chart), values)?);
        assert_eq!(workloads.len(), count, "{chart}");
        for workload in workloads {
            let (name, pod) = (
                &workload["metadata"]["name"],
                &workload["spec"]["template"]["spec"],
            );
            assert_eq!(
                pod["imagePullSecrets"],
                json!([{"name": "registry"}]),
                "{name}"
            );
            assert_eq!(pod["nodeSelector"]["pool"], "tools", "{name}");
            assert_eq!(
                pod["tolerations"],
                json!([{"key": "tools", "operator": "Exists"}]),
                "{name}"
            );
            for container in containers(pod) {
                let image = container["image"].as_str().unwrap_or_default();
                let mirrored = [
                    "argoproj/argocd:v",
                    "helmfile/helmfile:v",
                    "library/redis:",
                    "library/haproxy:",
                ]
                .map(|path| format!("registry.example.test:5000/mirror/{path}"));
                assert!(
                    mirrored.iter().any(|start| image.starts_with(start)),
                    "{name} runs {image}"
                );
            }
        }
    }
    Ok(())
}
