//! Without a cluster, and with wrong calls.

use std::time::Instant;

use serde_json::json;

use crate::stand_in::{Api, Folder, Release, official_chart};

#[test]
fn a_silent_cluster_is_named_within_ten_seconds_and_the_state_is_still_checked() {
    let api = Api::start([]);
    api.stay_silent("*", "/");
    let folder = Folder::leading_to(&api);
    folder.taint("argocd_application", json!({ "id": "argocd:argocd" }));
    // The first call may have to install Terraform.
    folder.run("--version");

    let started = Instant::now();
    let findings = folder.findings();

    assert!(started.elapsed().as_secs() < 10);
    assert!(
        findings[0].starts_with("access: cannot reach the cluster"),
        "{findings:?}"
    );
    assert!(
        findings[1].contains(r#"argocd_application.this["a.b"] is tainted"#),
        "{findings:?}"
    );
    assert_eq!(findings.len(), 2);
}

#[test]
fn an_empty_namespace_is_one_finding() {
    // This release comes before the install, so it does not show that there was one.
    let early = Release {
        name: "argocd-secrets",
        ..Release::default()
    };
    for objects in [Vec::new(), vec![early.secret()]] {
        assert_eq!(
            Folder::serving(objects).findings(),
            ["not-installed: namespace argocd has no ConfigMap argocd-cm"]
        );
    }
}

#[test]
fn a_wrong_call_exits_with_2() {
    let folder = official_chart([]);
    for (call, why) in [
        ("doctor --dir absent", "not a directory"),
        ("doctor --dir .", "no Terraform files"),
        ("doctor --context other", "no context"),
        ("recover --engine make", "no engine"),
    ] {
        let ran = folder.run(call);
        assert!(
            ran.code == 2 && ran.err.contains(why),
            "{call}: {}",
            ran.err
        );
    }
}
