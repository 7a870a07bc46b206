//! Plans that write our keys again after argocd-secret is gone. The files under `plans/` are
//! Terraform's plans of the first release, cut down to the resources and attributes that matter.

use serde_json::{Value, json};

use crate::repository::{Repository, change};

const KEY_WRITER: &str = "module.bootstrap.kubernetes_secret_v1_data.argocd";
const HANDOVER: &str = "module.argocd.helm_release.handover";
const LOST_CLUSTER: &str = include_str!("plans/lost-cluster.json");
const DELETED_SECRET: &str = include_str!("plans/deleted-secret.json");

fn parse(plan: &str) -> Value {
    serde_json::from_str(plan).unwrap()
}

#[test]
fn keys_that_are_gone_come_back_without_an_approval_but_a_new_key_needs_one() {
    let repository = Repository::new(&[]);
    for mut plan in [LOST_CLUSTER, DELETED_SECRET].map(parse) {
        let notice = format!("notice replacement {KEY_WRITER}");
        assert_eq!(repository.findings(&plan), [notice]);

        for (data, unknown) in [
            (json!({ "server.secretkey": "hush-other" }), json!({})),
            (json!(null), json!(true)),
        ] {
            let writer = change(&mut plan, KEY_WRITER);
            (writer["after"]["data"], writer["after_unknown"]["data"]) = (data, unknown);
            let expected = format!("unapproved signing_key {KEY_WRITER}");
            assert_eq!(repository.findings(&plan), [expected]);
        }
    }
}

#[test]
fn the_final_module_of_a_lost_cluster_needs_an_approval_for_another_key() {
    let mut plan = parse(LOST_CLUSTER);
    let handover = change(&mut plan, HANDOVER);
    handover["after"]["values"][2] = json!("wait: {keyFingerprint: ffff}");
    handover["after_unknown"]["values"][2] = json!(false);
    let mut findings = Repository::new(&[]).findings(&plan);
    findings.retain(|it| !it.starts_with("notice"));
    assert_eq!(findings, [format!("unapproved signing_key {HANDOVER}")]);
}

#[test]
fn only_the_module_that_found_its_own_secret_missing_is_let_through() {
    let repository = Repository::new(&[]);
    let blocked = |plan: &Value| {
        let mut findings = repository.findings(plan);
        findings.retain(|it| !it.starts_with("notice"));
        ["module.bootstrap.", "module.argocd."]
            .map(|module| findings.iter().filter(|it| it.contains(module)).count())
    };
    let drifted = "/resource_drift/0/change";
    let read = "/prior_state/values/root_module/child_modules/0/resources/0/values";
    for (place, field, value, expected) in [
        (drifted, "actions", json!(["update"]), [3, 0]),
        (drifted, "before/metadata/0/namespace", json!("b"), [3, 0]),
        (read, "metadata/0/uid", json!("exists"), [0, 3]),
        (read, "metadata/0/name", json!("other"), [0, 3]),
    ] {
        let mut plan = parse(DELETED_SECRET);
        *plan.pointer_mut(&format!("{place}/{field}")).unwrap() = value;
        assert_eq!(blocked(&plan), expected, "{field}");
    }
}

/// Today's modules read a report in place of argocd-secret, and find none in an upgrade either.
#[test]
fn a_missing_report_counts_only_where_the_module_takes_the_secret_for_gone() {
    let repository = Repository::new(&[]);
    let mut plan = parse(DELETED_SECRET);
    let reports = [("bootstrap", "bootstrap"), ("argocd", "final")].map(|(module, owner)| {
        let name = format!("argocd-tokens-{owner}-report");
        json!({
            "address": format!("module.{module}.module.secrets_status.data.kubernetes_config_map_v1.this[\"report\"]"),
            "values": { "metadata": [{ "name": name, "namespace": "argocd", "uid": "" }] },
        })
    });
    plan["resource_drift"] = json!([]);
    plan["prior_state"]["values"]["root_module"] = json!({ "resources": reports });
    assert_eq!(
        repository.findings(&plan),
        [format!("notice replacement {KEY_WRITER}")]
    );

    change(&mut plan, KEY_WRITER)["after_unknown"]["metadata"] = json!([{}]);
    assert_eq!(
        repository.findings(&plan),
        [format!("unapproved replacement {KEY_WRITER}")]
    );
}
