//! What a private registry or dedicated nodes need must reach every pod, the module's own included.

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use crate::calls::{bootstrap, final_module};
use crate::sandbox::{Sandbox, TERRAFORM, yaml};

const ARGUMENTS: &str = r#"
    image_mirror = "registry.example.test:5000/mirror/"
    image_pull_secrets = ["registry"]
    helm_values = [{ argo-cd = { global = { nodeSelector = { pool = "tools" }, tolerations = [{ key = "tools", operator = "Exists" }] } } }]"#;

/// The workloads that a chart renders from those of these documents that are known.
fn workloads(sandbox: &Sandbox, chart: &str, documents: &Value) -> Result<Vec<Value>> {
    let mut helm = sandbox.tools.command("helm");
    helm.args(["template", "argocd"]).arg(sandbox.path(chart));
    let known = documents
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_str);
    for (index, text) in known.enumerate() {
        helm.arg("--values")
            .arg(sandbox.write(&format!("values-{index}.yaml"), text)?);
    }
    let output = helm.output()?;
    ensure!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );

    let rendered = String::from_utf8(output.stdout)?;
    let objects = rendered.split("\n---\n").map(|text| yaml(&text.into()));
    let mut objects = objects.collect::<Result<Vec<_>>>()?;
    objects.retain(|object| object["spec"]["template"]["spec"].is_object());
    Ok(objects)
}

#[test]
fn mirror_pull_secrets_and_scheduling_reach_every_pod() -> Result<()> {
    let sandbox = Sandbox::new(TERRAFORM)?;
    let replicated = format!("{ARGUMENTS}\nhigh_availability = {{ enabled = true }}");
    let calls = bootstrap("bootstrap", ARGUMENTS) + &final_module("argocd", &replicated);
    sandbox.plan_text(&calls)?.warns(&[]);
    let plan = sandbox.planned()?;
    let first = &plan.resource("module.bootstrap.helm_release.bootstrap")?["values"];
    let handover = &plan.resource("module.argocd.helm_release.handover")?["values"];

    // Argo CD's workloads, with one Redis and with its group; then the chart server, and the Job that lends the wait its pod.
    for (chart, values, count) in [
        ("charts/argocd", first, 6),
        ("charts/argocd", &json!([plan.output("argocd")]), 7),
        ("charts/handover", handover, 2),
    ] {
        let workloads = workloads(&sandbox, chart, values)?;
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
            let lists = [&pod["initContainers"], &pod["containers"]];
            for container in lists.into_iter().filter_map(Value::as_array).flatten() {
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
