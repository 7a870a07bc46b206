//! The checks of Argo CD's workloads and parameters, and their repairs.

use serde_json::{Value, json};

use crate::stand_in::{Api, Folder, Write, merged, object, our_application, our_pod, our_workload};
use crate::table::{Case, deletion, forbid, healthy_install, recover, table, versioned};

const SET: &str = "statefulsets/argocd-application-controller";
const CONTROLLER: &str = "pods/argocd-application-controller-0";
const REPO_SERVER: &str = "pods/argocd-repo-server-0";
const PARAMETERS: &str = "configmaps/argocd-cmd-params-cm";
const LEVEL: &str = "reposerver.log.level";

table! {
    workload_not_ready {
        faulty: |api| crash(api, "repo-server")
            => "0 of 1 pods ready; pod argocd-repo-server-0, container repo-server: exited with 1 (Error) last words",
        unanswered: forbid("deployments") => "may not list deployments",
    }
    rollout_stuck {
        faulty: stick => "pod argocd-application-controller-0 of revision current is not ready",
        unanswered: forbid("pods") => "may not list pods",
    }
    parameters_outdated {
        faulty: |api| crash_on(api, "loud", "loud", "info") => "differs from the Application in reposerver.log.level",
        unanswered: forbid("pods") => "may not list pods",
    }
}

/// The component's pod crashed at 10 o'clock, and waits to be started again.
fn crash(api: &Api, component: &str) {
    let run = json!({ "exitCode": 1, "reason": "Error", "startedAt": "2026-01-01T10:00:00Z" });
    let status = json!({
        "conditions": [{ "type": "Ready", "status": "False" }],
        "containerStatuses": [{
            "name": component, "ready": false, "restartCount": 5,
            "state": { "waiting": { "reason": "CrashLoopBackOff" } }, "lastState": { "terminated": run },
        }],
    });
    let crashed = json!({ "status": status, "log": "first words\nlast words" });
    api.put(merged(our_pod(component), crashed));
    let unready = json!({ "status": { "readyReplicas": 0 } });
    api.put(merged(our_workload(component), unready));
}

/// The controller's StatefulSet has been corrected, and its crashed pod has not.
fn stick(api: &Api) {
    crash(api, "application-controller");
    api.change(SET, json!({ "status": { "updateRevision": "next" } }));
}

/// The repo server has crashed. These are its log level in the last sync, in the ConfigMap, and in
/// the Application, where an empty one is unset. The server's level has changed in the same way.
fn crash_on(api: &Api, synced: &str, live: &str, wanted: &str) {
    let levels = |level: &str| match level {
        "" => json!({}),
        _ => json!({ LEVEL: level, "server.log.level": level }),
    };
    let [synced, wanted] = [synced, wanted]
        .map(|level| our_application(json!({ "configs": { "params": levels(level) } })));
    api.put(merged(synced, json!({ "spec": wanted["spec"] })));
    api.change(PARAMETERS, json!({ "data": levels(live) }));
    crash(api, "repo-server");
}

#[test]
fn a_stuck_pod_is_deleted_as_it_was_read() {
    let api = healthy_install();
    stick(&api);
    let expected = deletion(&api, CONTROLLER);

    recover(&api);

    assert_eq!(api.attempted_writes(), [expected]);
}

#[test]
fn a_pod_that_its_stateful_set_holds_back_stays() {
    let partition = |partition| json!({ "rollingUpdate": { "partition": partition } });
    for strategy in [json!({ "type": "OnDelete" }), partition(1)] {
        let case = Case::new("workload-not-ready").after(stick);
        let api = &case.api;
        api.change(SET, json!({ "spec": { "updateStrategy": strategy } }));

        recover(api);

        assert_eq!(api.attempted_writes(), [], "{strategy}");
        case.fails("exited with 1");
    }
}

#[test]
fn a_pod_above_the_partition_is_not_held_back() {
    let case = Case::new("rollout-stuck").after(stick);
    let strategy = json!({ "updateStrategy": { "rollingUpdate": { "partition": 1 } } });
    case.api.change(SET, json!({ "spec": strategy }));
    let second = json!({ "metadata": { "name": "argocd-application-controller-1", "uid": null } });
    case.api.put(merged(case.api.object(CONTROLLER), second));

    case.fails("pod argocd-application-controller-1");
}

#[test]
fn the_stuck_pod_of_another_releases_redis_stays() {
    for (release, deletions) in [("shop", 0), ("argocd", 1)] {
        let api = healthy_install();
        let labels = json!({ "app": "redis-ha", "release": release });
        let set = json!({
            "metadata": { "labels": labels }, "status": { "updateRevision": "next" },
            "spec": { "selector": { "matchLabels": labels } },
        });
        api.put(object("StatefulSet", "redis-ha-server", set));
        let labels = merged(labels, json!({ "controller-revision-hash": "old" }));
        let pod = json!({ "metadata": { "labels": labels } });
        api.put(object("Pod", "redis-ha-server-0", pod));

        recover(&api);

        assert_eq!(api.attempted_writes().len(), deletions, "{release}");
    }
}

#[test]
fn only_the_parameter_that_the_crashed_pod_reads_is_corrected() {
    for (wanted, written) in [("info", json!("info")), ("", Value::Null)] {
        let api = healthy_install();
        crash_on(&api, "loud", "loud", wanted);
        let patch = versioned(&api, PARAMETERS, json!({ "data": { LEVEL: written } }));
        let expected = [Write::patch(PARAMETERS, patch), deletion(&api, REPO_SERVER)];

        recover(&api);

        assert_eq!(api.attempted_writes(), expected);
    }
}

#[test]
fn a_bad_parameter_in_the_application_is_not_written_back() {
    let api = healthy_install();
    crash_on(&api, "loud", "info", "loud");

    recover(&api);

    assert_eq!(api.attempted_writes(), []);
}

#[test]
fn a_parameter_that_was_corrected_after_the_crash_is_left() {
    // The sync of the bad value left no record, so only the times tell which value is the bad one.
    let api = healthy_install();
    crash_on(&api, "info", "info", "loud");
    let written = json!([{ "manager": "kubectl", "time": "2026-01-01T10:00:30Z" }]);
    api.change(
        PARAMETERS,
        json!({ "metadata": { "managedFields": written } }),
    );

    recover(&api);

    assert_eq!(api.attempted_writes(), []);
}

#[test]
fn under_manual_sync_no_parameter_is_written() {
    for automated in [Value::Null, json!({ "enabled": false })] {
        let case =
            Case::new("parameters-outdated").after(|api| crash_on(api, "loud", "loud", "info"));
        let manual = json!({ "spec": { "syncPolicy": { "automated": automated } } });
        case.api.change("applications/argocd", manual);

        recover(&case.api);

        assert_eq!(case.api.attempted_writes(), []);
        let finding = case.fails(LEVEL);
        assert!(finding["repair"].is_null());
        // A parameter such as `otlp.headers` may be a secret.
        let text = finding.to_string();
        assert!(!text.contains("loud") && !text.contains("info"), "{text}");
    }
}

#[test]
fn a_parameter_that_changes_before_the_write_is_left() {
    let api = healthy_install();
    crash_on(&api, "loud", "loud", "info");
    api.on_request(|api, request| {
        if request.verb == "patch" {
            api.change(PARAMETERS, json!({ "data": { LEVEL: "warn" } }));
        }
    });

    let ran = Folder::leading_to(&api).run("recover --yes --timeout 1s");

    assert_eq!(api.writes(), []);
    assert!(ran.err.contains("changed since"), "{}", ran.err);
}
