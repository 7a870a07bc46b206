//! `doctor` and the handover's wait must agree on whether an Application is synced and healthy.

use argocd_stack_contract::text::yaml;
use serde_json::{Value, json};

use crate::stand_in::{Folder, merged, object};
use crate::table::healthy_install;

const STEPS: &str = include_str!("../../../lab/tests/wait/steps.yaml");
/// The wait takes these steps only for an Application that is synced and healthy.
const CONTENT: [&str; 3] = ["request-proof", "succeed", "fail-on-redis"];

/// Cases in which the Application is well, and the wait still has work that is its own.
const WAITS_OWN: [&str; 6] = [
    // Only the wait knows what Terraform wrote.
    "auto-sync was switched off",
    "a label of ours was changed",
    // The status is true, although a newer one is on its way.
    "a refresh is pending",
    // These syncs take over the fields that Helm wrote.
    "there has never been a sync",
    "Argo CD may have missed a difference",
    "that sync has failed",
];

#[test]
fn doctor_passes_the_applications_that_the_wait_accepts_and_no_others() {
    let table = yaml(STEPS);
    let cases = table["cases"].as_object().unwrap();
    assert!(WAITS_OWN.iter().all(|name| cases.contains_key(*name)));
    let api = healthy_install();
    let folder = Folder::leading_to(&api);
    let mut wrong = Vec::new();
    for (name, case) in cases {
        let part = |key| case.get(key).cloned().unwrap_or(json!({}));
        let wanted = merged(table["healthy"].clone(), json!({ "spec": part("spec") }));
        api.put(object(
            "Application",
            "argocd",
            merged(wanted, part("live")),
        ));

        let ran = folder.run("doctor --strict");

        let is_well =
            CONTENT.map(Value::from).contains(&case["step"]) || WAITS_OWN.contains(&name.as_str());
        if (ran.code == 0) != is_well {
            wrong.push(format!("{name}: {}{}", ran.out, ran.err));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
