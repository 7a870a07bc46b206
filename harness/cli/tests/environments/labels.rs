//! The signing key with `secrets_in_state = false`, in a change of mode, and in the upgrade from the
//! first release. The plans are written by hand; the scenarios judge real ones.

use serde_json::{Value, json};

use crate::repository::{CONFIG, Repository};

const KEY: &str = "module.bootstrap.random_password.argocd_server_secretkey";
const TOKENS: &str = "module.bootstrap.module.token_lists.helm_release.this";
const WRITER: &str = "module.bootstrap.kubernetes_secret_v1_data.argocd";
const REPLACE: &str = "delete create";

fn resource(address: &str, actions: &str, before: Value, after: Value) -> Value {
    let parts = Vec::from_iter(address.trim_end_matches("[0]").rsplitn(3, '.'));
    json!({
        "address": address, "mode": "managed", "name": parts[0], "type": parts[1], "module_address": parts[2],
        "change": { "actions": Vec::from_iter(actions.split(' ')), "before": before, "after": after },
    })
}

fn password(address: &str, lengths: [u8; 2]) -> Value {
    let [before, after] = lengths.map(|length| json!({ "length": length }));
    resource(address, REPLACE, before, after)
}

fn first_labels(action: &str) -> Value {
    resource(
        "module.bootstrap.terraform_data.first_labels[0]",
        action,
        json!({}),
        json!({}),
    )
}

/// The release with these rotations before and after. One that is left out is unknown.
fn tokens(before: Value, after: Value) -> Value {
    let [before, after] = [before, after].map(|rotations| {
        let values = json!({ "wanted": { "inState": false, "rotations": rotations } });
        json!({ "name": "argocd-tokens-bootstrap", "namespace": "argocd", "values": [values.to_string()] })
    });
    resource(TOKENS, "update", before, after)
}

fn plan(changes: &[Value]) -> Value {
    json!({ "format_version": "1.2", "resource_changes": changes })
}

#[test]
fn a_label_is_a_new_key_only_if_the_job_rotates_it() {
    let repository = Repository::new(&[]);
    let labels = |key, rotation| json!({ "key": key, "keyRotation": rotation });
    let new_key = |address| vec![format!("unapproved signing_key {address}")];
    for (after, expected) in [
        (labels("a", "b"), Vec::new()),
        (labels("", ""), Vec::new()),
        (json!({ "keyRotation": "b" }), Vec::new()),
        (labels("c", "b"), new_key(TOKENS)),
        (json!({ "keyRotation": "c" }), new_key(TOKENS)),
        (json!({}), new_key(TOKENS)),
    ] {
        let changes = [
            first_labels("no-op"),
            tokens(labels("a", "b"), after.clone()),
        ];
        assert_eq!(repository.findings(&plan(&changes)), expected, "{after}");
    }

    let release = tokens(labels("", ""), json!({ "keyRotation": "c" }));
    let changes = [first_labels("no-op"), password(KEY, [8, 8]), release];
    assert_eq!(repository.findings(&plan(&changes)), new_key(KEY));
}

#[test]
fn a_change_of_mode_loses_no_key_unless_its_writer_is_deleted() {
    let repository = Repository::new(&[]);
    let written = json!({ "data": { "server.secretkey": "hush-key" } });
    for (first, lengths) in [("create", [32, 8]), ("delete", [8, 32]), ("create", [8, 8])] {
        let mut changes = vec![
            first_labels(first),
            password(KEY, lengths),
            password("module.bootstrap.random_password.redis", lengths),
            resource(
                "module.argocd.random_password.checksum_salt[0]",
                "delete",
                json!({}),
                json!(null),
            ),
            resource(WRITER, "forget", written.clone(), json!(null)),
        ];
        assert_eq!(repository.findings(&plan(&changes)), [""; 0], "{lengths:?}");

        changes[4]["change"]["actions"] = json!(["delete"]);
        let expected = format!("unapproved signing_key {WRITER}");
        assert_eq!(repository.findings(&plan(&changes)), [expected]);
    }
}

#[test]
fn forgetting_argocd_secret_neither_needs_an_approval_nor_hides_another_key() {
    let repository = Repository::new(&[]);
    let written = json!({ "data": { "server.secretkey": "hush-key" } });
    let forgotten = resource(
        "module.bootstrap.kubernetes_secret_v1.argocd",
        "forget",
        written,
        json!(null),
    );
    assert_eq!(
        repository.findings(&plan(std::slice::from_ref(&forgotten))),
        [""; 0]
    );

    let fingerprint = argocd_stack_contract::identity::fingerprint("hush-key");
    let [before, after] = [&fingerprint, "none"].map(|it| {
        let values = json!({ "wait": { "keyFingerprint": it } });
        json!({ "name": "argocd-handover", "values": [values.to_string()] })
    });
    let handover = resource(
        "module.argocd.helm_release.handover",
        "update",
        before,
        after,
    );
    let findings = repository.findings(&plan(&[forgotten, handover]));
    assert!(
        findings.iter().any(|it| it.contains("signing_key")),
        "{findings:?}"
    );
}

#[test]
fn an_approval_of_the_first_releases_address_still_counts() {
    let other = "module.shop.aws_instance.web";
    let approvals =
        [WRITER, other].map(|it| format!("{{ address = '{it}', expires = 2999-01-01 }},"));
    let config = format!(
        "[environments.default]\ndirectories = ['.']\napprovals = [{}]",
        approvals.concat()
    );
    let repository = Repository::new(&[(CONFIG, &config)]);
    let changes =
        [WRITER, other].map(|it| resource(&format!("{it}[0]"), "delete", json!({}), json!(null)));
    let expected = [
        format!("approved deletion {WRITER}[0]"),
        format!("unapproved deletion {other}[0]"),
    ];
    assert_eq!(repository.findings(&plan(&changes)), expected);
}
