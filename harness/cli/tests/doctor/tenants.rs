//! The user's own Applications and ApplicationSets.

use std::time::Instant;

use argocd_stack_token::{format_time, now};
use serde_json::{Value, json};

use crate::stand_in::{Api, Folder, application, merged, object};
use crate::table::{Case, forbid, healthy_install, recover, table};

const PASSWORD: &str = "hunter2-of-the-shop";

fn unreadable(message: &str) -> Value {
    let conditions = json!([{ "type": "ComparisonError", "message": message }]);
    json!({ "status": { "sync": { "status": "Unknown" }, "conditions": conditions } })
}

fn set(has_error: &str, message: &str) -> Value {
    let condition = json!({ "type": "ErrorOccurred", "status": has_error, "message": message });
    let source = json!({ "helm": { "values": format!("db:\n  password: {PASSWORD}") } });
    let spec = json!({ "template": { "spec": { "source": source } } });
    let fields = json!({ "spec": spec, "status": { "conditions": [condition] } });
    object("ApplicationSet", "addons", fields)
}

table! {
    applications_broken {
        given: |api: &Api| api.put(application("shop", json!({}))),
        faulty: |api: &Api| api.change("applications/shop", unreadable("app path does not exist"))
            => "Application shop reports ComparisonError: app path does not exist",
        unanswered: |api: &Api| api.fail("list", "/applications$", 403) => "may not list applications",
    }
    application_sets_broken {
        given: |api: &Api| api.put(set("False", "All applications have been generated")),
        faulty: |api: &Api| api.put(set("True", "map has no entry for key"))
            => "ApplicationSet addons reports an error: map has no entry for key",
        unanswered: forbid("applicationsets") => "may not list applicationsets",
    }
}

#[test]
fn each_fault_names_its_object_and_none_is_held_against_argo_cd() {
    let (long_ago, just_now) = (format_time(now() - 3600), format_time(now() - 30));
    let web =
        json!({ "kind": "Deployment", "namespace": "shop", "name": "web", "status": "Synced" });
    let unhealthy = |status: &str, since: &str, cluster: &str| {
        let health = json!({ "status": status, "lastTransitionTime": since });
        let spec = json!({ "destination": { "name": cluster } });
        json!({ "spec": spec, "status": { "health": health, "resources": [web] } })
    };
    let ill = json!({ "health": { "status": "Degraded", "message": "exceeded its deadline" } });
    let persisted = json!({ "status": { "resources": [merged(web.clone(), ill)] } });
    let role = json!({ "kind": "ClusterRole", "name": "reader", "status": "OutOfSync" });
    let drifted = json!({ "status": { "sync": { "status": "OutOfSync" }, "resources": [role] } });
    let refusal = merged(
        role,
        json!({ "status": "SyncFailed", "message": "is not permitted" }),
    );
    let sync = |phase: &str, retries: u8, objects: Value| {
        let result = json!({ "resources": objects });
        let last = json!({ "phase": phase, "retryCount": retries, "message": "tasks failed", "syncResult": result });
        merged(
            drifted.clone(),
            json!({ "status": { "operationState": last } }),
        )
    };
    let deleted =
        |at| json!({ "metadata": { "deletionTimestamp": at, "finalizers": ["a.test/b"] } });
    let api = healthy_install();
    api.put(object(
        "Deployment",
        "web",
        json!({ "metadata": { "namespace": "shop" }, "spec": { "selector": {}, "template": {} } }),
    ));
    for (name, patch) in [
        ("a", unhealthy("Degraded", &just_now, "in-cluster")),
        ("b", unhealthy("Degraded", &just_now, "staging")),
        (
            "c",
            merged(unhealthy("Degraded", &just_now, "staging"), persisted),
        ),
        ("d", unhealthy("Progressing", &long_ago, "in-cluster")),
        ("e", sync("Failed", 0, json!([web, refusal]))),
        ("f", sync("Running", 2, json!([]))),
        ("g", deleted(&long_ago)),
        (
            "rolling-out",
            unhealthy("Progressing", &just_now, "in-cluster"),
        ),
        ("syncing", sync("Running", 0, json!([]))),
        ("manual", drifted.clone()),
        ("going", deleted(&just_now)),
    ] {
        api.put(application(name, patch));
    }

    let expected = [
        "a is Degraded: Deployment shop/web has 0 of 1 pods ready",
        "b is Degraded",
        "c is Degraded: Deployment shop/web is Degraded exceeded its deadline",
        "d has been Progressing for over 15 minutes: Deployment shop/web has 0 of 1 pods ready",
        "e fails to sync: ClusterRole reader: is not permitted",
        "f fails to sync: tasks failed",
        r#"g is still being deleted, with the finalizers ["a.test/b"]"#,
    ];
    let expected = expected.map(|it| format!("applications-broken: Application {it}"));
    assert_eq!(Folder::leading_to(&api).findings(), expected);
    let ran = recover(&api);
    assert_eq!((ran.code, api.attempted_writes()), (0, vec![]), "{ran:#?}");
}

#[test]
fn a_message_that_quotes_a_secret_of_the_spec_is_cleaned() {
    let helm = json!({ "parameters": [{ "name": "db.password", "value": PASSWORD }] });
    let message = format!("`helm template --set db.password={PASSWORD}` failed");
    let patch = merged(
        unreadable(&message),
        json!({ "spec": { "source": { "helm": helm } } }),
    );
    for (check, broken) in [
        ("applications-broken", application("shop", patch)),
        ("application-sets-broken", set("True", &message)),
    ] {
        let case = Case::new(check).after(|api| api.put(broken));
        case.fails("--set db.password=***` failed");
    }
}

#[test]
fn five_hundred_broken_applications_give_a_short_report() {
    let api = healthy_install();
    for number in 0..500 {
        let patch = unreadable(&"no such path ".repeat(200));
        api.put(application(&format!("shop-{number:03}"), patch));
    }
    let started = Instant::now();
    let ran = Folder::leading_to(&api).run("doctor");
    eprintln!("doctor took {:?}", started.elapsed());

    assert_eq!(ran.out.matches("warning[applications-broken]").count(), 21);
    assert!(ran.out.contains("480 in all: shop-020, shop-021"));
    assert!(ran.out.len() < 30_000, "{}", ran.out.len());
}
