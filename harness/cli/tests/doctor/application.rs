//! The checks of Argo CD's own Application, and their repairs.

use serde_json::{Value, json};

use crate::stand_in::{Api, Folder, REVISION, Write, handover_release, merged, our_application};
use crate::table::{Case, forbid, healthy_install, recover, table, versioned};

pub const APPLICATION: &str = "applications/argocd";
const REFRESH: &str = "argocd.argoproj.io/refresh";

table! {
    application_missing {
        faulty: |api| api.remove(APPLICATION) => "Application argocd of release argocd-handover is gone",
        unanswered: forbid("applications") => "may not get applications",
    }
    chart_server_missing {
        faulty: |api| api.remove("services/argocd-chart-server") => "Service argocd-chart-server is gone",
        unanswered: forbid("services") => "may not get services",
    }
    source_empty {
        faulty: |api| set_status(api, out_of_sync(true)) => "renders nothing",
        unanswered: forbid("applications") => "may not get applications",
    }
    application_conditions {
        faulty: |api| set_status(api, json!({ "conditions": [{ "type": "InvalidSpecError", "message": "no project" }] }))
            => "InvalidSpecError: no project",
        unanswered: |api| api.remove(APPLICATION) => "Application argocd is gone",
    }
    sync_failed {
        faulty: |api| fail_sync(api, true) => "the last sync failed after 5 retries: exceeded quota",
        unanswered: change_source => "has a status that is older than its spec",
    }
    application_status {
        faulty: change_source => "has a status that is older than its spec",
        unanswered: |api| api.change("statefulsets/argocd-application-controller", json!({ "status": { "readyReplicas": 0 } }))
            => "has no running controller",
    }
}

pub fn set_status(api: &Api, status: Value) {
    api.change(APPLICATION, json!({ "status": status }));
}

fn set_automated(api: &Api, automated: Value) {
    let spec = json!({ "syncPolicy": { "automated": automated } });
    api.change(APPLICATION, json!({ "spec": spec }));
}

fn change_source(api: &Api) {
    let spec = json!({ "source": { "targetRevision": "newer" } });
    api.change(APPLICATION, json!({ "spec": spec }));
}

fn out_of_sync(is_pruned: bool) -> Value {
    let server = json!({ "kind": "Deployment", "name": "a", "status": "OutOfSync", "requiresPruning": is_pruned });
    json!({ "sync": { "status": "OutOfSync" }, "resources": [server] })
}

fn fail_sync(api: &Api, prune: bool) {
    let last = json!({
        "phase": "Failed", "message": "exceeded quota", "retryCount": 5,
        "operation": { "sync": { "prune": prune } },
    });
    set_status(
        api,
        merged(out_of_sync(false), json!({ "operationState": last })),
    );
}

/// Plays the controller: a refresh changes the status by `compared`, and a sync succeeds.
fn run_controller(api: &Api, compared: Value) {
    api.on_write(move |api, write| {
        let status = match write.body.get("operation") {
            Some(_) => our_application(json!({}))["status"].take(),
            None => compared.clone(),
        };
        let metadata = json!({ "annotations": { REFRESH: null } });
        api.change(
            APPLICATION,
            json!({ "metadata": metadata, "operation": null, "status": status }),
        );
    });
}

fn started_syncs(api: &Api) -> Vec<Value> {
    let writes = api.attempted_writes().into_iter();
    (writes.filter_map(|write| write.body.pointer("/operation/sync").cloned())).collect()
}

#[test]
fn a_failed_sync_is_compared_and_then_repeated() {
    let api = healthy_install();
    fail_sync(&api, true);
    run_controller(&api, json!({}));
    let refresh = json!({ "metadata": { "annotations": { REFRESH: "normal" } } });
    let refresh = versioned(&api, APPLICATION, refresh);
    let (versions, answered) = std::sync::mpsc::channel();
    api.on_write(move |api, _| {
        versions
            .send(versioned(api, APPLICATION, json!({})))
            .unwrap()
    });
    let sync = json!({
        "operation": {
            "initiatedBy": { "username": "argocd-stack" },
            "sync": { "prune": true, "revision": REVISION, "revisions": null, "syncOptions": ["ServerSideApply=true"] },
            "retry": { "limit": 2, "backoff": { "duration": "3s", "factor": 2 } },
        },
        "status": { "operationState": null },
    });

    let ran = recover(&api);

    let sync = merged(sync, answered.recv().unwrap());
    let expected = [refresh, sync].map(|patch| Write::patch(APPLICATION, patch));
    assert_eq!(api.attempted_writes(), expected);
    assert_eq!(ran.code, 0, "{}", ran.err);
}

#[test]
fn a_manual_sync_is_repeated_with_the_pruning_that_was_asked_for() {
    for asked in [false, true] {
        let api = healthy_install();
        fail_sync(&api, asked);
        set_automated(&api, json!({ "enabled": false, "prune": !asked }));
        run_controller(&api, json!({}));

        recover(&api);

        let prunes = Vec::from_iter(started_syncs(&api).iter().map(|it| it["prune"].clone()));
        assert_eq!(prunes, [asked]);
    }
}

#[test]
fn under_manual_sync_a_revision_that_nobody_asked_for_is_not_synced() {
    let api = healthy_install();
    fail_sync(&api, true);
    set_automated(&api, Value::Null);
    run_controller(&api, json!({ "sync": { "revision": "pushed-since" } }));

    let ran = recover(&api);

    assert_eq!(started_syncs(&api), [""; 0]);
    assert!(ran.err.contains("changed since"), "{}", ran.err);
}

#[test]
fn a_policy_that_is_switched_off_prunes_nothing_and_allows_no_empty_source() {
    let case = Case::new("application-status");
    set_automated(&case.api, json!({ "enabled": false, "allowEmpty": true }));
    let kept = json!({ "kind": "Service", "name": "b", "status": "Synced" });
    let mut status = out_of_sync(true);
    status["resources"].as_array_mut().unwrap().push(kept);
    set_status(&case.api, status);
    case.passes();

    set_status(&case.api, out_of_sync(true));
    let findings = Folder::leading_to(&case.api).findings();
    assert!(findings[0].starts_with("source-empty"), "{findings:?}");
}

#[test]
fn a_deleted_application_is_created_as_its_release_records_it() {
    let api = healthy_install();
    api.remove(APPLICATION);
    api.remove("appprojects/argocd");
    let manifest = |kind: &str, spec: &Value| {
        let metadata = json!({
            "name": "argocd",
            "labels": { "app.kubernetes.io/managed-by": "Helm" },
            "annotations": {
                "meta.helm.sh/release-name": "argocd-handover", "meta.helm.sh/release-namespace": "argocd",
            },
        });
        json!({ "apiVersion": "argoproj.io/v1alpha1", "kind": kind, "metadata": metadata, "spec": spec })
    };

    recover(&api);

    let project = manifest("AppProject", &json!({ "sourceRepos": ["*"] }));
    let application = manifest("Application", &our_application(json!({}))["spec"]);
    assert_eq!(
        api.attempted_writes(),
        [
            Write::create("appprojects/argocd", project),
            Write::create(APPLICATION, application)
        ]
    );
}

#[test]
fn a_release_that_cannot_be_read_restores_nothing_and_says_so() {
    let api = healthy_install();
    api.remove(APPLICATION);
    api.put(merged(
        handover_release(),
        json!({ "data": { "release": "AAAA" } }),
    ));

    let ran = recover(&api);

    assert!(ran.code == 1 && !ran.out.contains("Done"), "{}", ran.out);
    assert!(
        ran.out.contains("remedy: Apply, which creates it again.\n"),
        "{}",
        ran.out
    );
}

#[test]
fn a_create_that_makes_nothing_is_not_done() {
    let api = healthy_install();
    api.remove(APPLICATION);
    api.fail("create", "/applications", 404);

    let ran = recover(&api);

    assert!(ran.code == 1 && !ran.out.contains("Done"), "{}", ran.out);
}

#[test]
fn fields_that_argo_cd_drops_or_adds_in_its_copy_do_not_make_the_status_old() {
    let case = Case::new("application-status");
    let empty =
        json!({ "chart": "", "helm": { "skipCrds": false, "parameters": [] }, "plugin": {} });
    case.api
        .change(APPLICATION, json!({ "spec": { "source": empty } }));
    let inferred = json!({ "destination": { "server": "https://kubernetes.default.svc" } });
    set_status(&case.api, json!({ "sync": { "comparedTo": inferred } }));
    case.passes();

    let sources = json!({ "sources": [{ "repoURL": "https://git.example.test" }] });
    case.api.change(APPLICATION, json!({ "spec": sources }));
    case.fails("older than its spec");
}

#[test]
fn an_application_with_an_old_status_is_not_untainted() {
    for (is_old, is_offered) in [(false, true), (true, false)] {
        let api = healthy_install();
        if is_old {
            change_source(&api);
        }
        let folder = Folder::leading_to(&api);
        folder.taint("argocd_application", json!({ "id": "argocd:argocd" }));
        let mut state: Value = serde_json::from_str(&folder.read("terraform.tfstate")).unwrap();
        // The Secret shows that the state is this cluster's.
        let attributes = json!({ "metadata": [api.object("secrets/argocd-secret")["metadata"]] });
        let secret =
            json!({ "type": "kubernetes_secret_v1", "instances": [{ "attributes": attributes }] });
        let secret = merged(state["resources"][0].clone(), secret);
        state["resources"].as_array_mut().unwrap().push(secret);
        folder.write("terraform.tfstate", state);

        let out = folder.run("doctor").out;

        assert_eq!(out.contains("recover would: Untaint"), is_offered, "{out}");
    }
}
