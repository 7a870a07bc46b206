//! Secrets in Argo CD's own Application and in the evidence.

use serde_json::{Value, json};

use crate::application::{APPLICATION, set_status};
use crate::stand_in::{Folder, KEY, REDIS_PASSWORD, Write, our_application, secret};
use crate::table::{Case, forbid, healthy_install, recover, table, versioned};

table! {
    secret_in_application {
        faulty: |api| api.put(our_application(json!({ "note": REDIS_PASSWORD }))) => "shows source.helm.values.note",
        unanswered: forbid("secrets") => "may not list secrets",
    }
}

fn source_with_key() -> Value {
    our_application(json!({ "note": KEY }))["spec"]["source"].take()
}

#[test]
fn a_secret_is_found_wherever_the_application_keeps_a_copy() {
    let source = json!({ "source": source_with_key() });
    let comment = json!({ "helm": { "values": format!("a: 1 # {KEY}") } });
    for patch in [
        json!({ "status": { "operationState": { "syncResult": source } } }),
        json!({ "status": { "operationState": { "operation": { "sync": source } } } }),
        json!({ "status": { "operationState": { "message": KEY } } }),
        json!({ "status": { "sync": { "comparedTo": source } } }),
        json!({ "operation": { "sync": source } }),
        json!({ "metadata": { "annotations": { "kubectl.kubernetes.io/last-applied-configuration": source.to_string() } } }),
        json!({ "spec": { "source": comment } }),
    ] {
        let case = Case::new("secret-in-application").after(|api| api.change(APPLICATION, patch));
        case.fails("Application argocd shows");
    }
}

#[test]
fn recover_removes_the_syncs_that_show_a_secret_and_keeps_the_others() {
    let api = healthy_install();
    let clean = api.object(APPLICATION)["status"]["history"][0].take();
    let multiple = json!({ "id": 2, "source": { "repoURL": "" }, "sources": [{ "path": "a" }], "revisions": ["b"] });
    let exposed = json!({ "id": 1, "source": source_with_key() });
    let last = json!({ "syncResult": { "source": source_with_key() } });
    set_status(
        &api,
        json!({ "history": [clean, exposed, multiple], "operationState": last }),
    );
    let patch = json!({ "status": { "history": [clean, multiple], "operationState": null } });
    let expected = Write::patch(APPLICATION, versioned(&api, APPLICATION, patch));

    let ran = recover(&api);

    assert!(!api.object(APPLICATION).to_string().contains(KEY));
    assert_eq!(api.attempted_writes(), [expected]);
    assert_eq!((ran.code, ran.out.contains("warning")), (0, false));
}

#[test]
fn a_running_sync_keeps_its_record() {
    let api = healthy_install();
    let running = json!({ "phase": "Running", "syncResult": { "source": source_with_key() } });
    set_status(&api, json!({ "operationState": running }));

    let ran = recover(&api);

    assert_eq!(api.attempted_writes(), []);
    assert!(
        ran.out.contains("warning[secret-in-application]"),
        "{}",
        ran.out
    );
}

#[test]
fn evidence_hides_a_secret_that_only_the_values_hold() {
    let api = healthy_install();
    api.put(our_application(
        json!({ "vendor": { "apiKey": "only-in-the-values" } }),
    ));
    let condition = json!({ "type": "ComparisonError", "message": "bad key only-in-the-values" });
    set_status(&api, json!({ "conditions": [condition] }));

    let out = Folder::leading_to(&api).run("doctor").out;

    assert!(
        out.contains("bad key ***") && out.contains("vendor.apiKey"),
        "{out}"
    );
}

#[test]
fn a_secret_of_several_lines_is_found_in_an_indented_block_of_the_history() {
    let api = healthy_install();
    api.put(secret(
        "git",
        &[("sshPrivateKey", "first-line\nsecond-line\n")],
    ));
    let values = "git:\n  key: |\n    first-line\n    second-line\n";
    let exposed = json!({ "id": 1, "source": { "helm": { "values": values } } });
    set_status(&api, json!({ "history": [exposed] }));

    recover(&api);

    assert_eq!(api.object(APPLICATION)["status"]["history"], json!([]));
}

#[test]
fn a_named_secret_is_found_in_each_of_several_sources() {
    let values = "notifications:\n  secret:\n    items:\n      mail: hunter2\n";
    let plugin = json!({ "env": [{ "name": "DB_PASSWORD", "value": "hunter2" }] });
    let sources = json!([{ "plugin": plugin }, { "helm": { "values": values } }]);
    let spec = json!({ "spec": { "source": { "plugin": plugin }, "sources": sources } });
    let case = Case::new("secret-in-application").after(|api| api.change(APPLICATION, spec));
    case.fails("source.plugin.env[0].value");
    case.fails("sources[0].plugin.env[0].value");
    case.fails("sources[1].helm.values.notifications.secret.items.mail");
}
