//! An Argo CD that has lost its source, its Redis or its settings.

use serde_json::{Value, json};

use crate::stand_in::{Api, Folder, official_chart, official_objects, pod, workload};

/// An Application whose last sync failed, and whose source renders the server or nothing.
fn failed_application(renders: bool, automated: Value) -> Value {
    json!({
        "kind": "Application",
        "metadata": { "name": "argocd" },
        "spec": { "syncPolicy": { "automated": automated } },
        "status": {
            "sync": { "status": "OutOfSync", "revision": "compared" },
            "health": { "status": "Healthy" },
            "operationState": { "phase": "Failed", "message": "exceeded quota" },
            "resources": [
                { "kind": "ConfigMap", "name": "old", "status": "OutOfSync", "requiresPruning": true },
                { "kind": "Deployment", "name": "server", "status": "OutOfSync", "requiresPruning": !renders },
                { "kind": "Job", "name": "check", "hook": true },
            ],
        },
    })
}

/// An install with this Application. Its controller answers a refresh with the status of
/// `refreshed`, and ends each sync at once.
fn install(application: Value, refreshed: Value) -> (Folder, Api) {
    let api = Api::start(official_objects([application]));
    api.on_write(move |api, write| {
        let done = json!({
            "metadata": { "annotations": { "argocd.argoproj.io/refresh": null } },
            "operation": null,
            "status": refreshed["status"],
        });
        api.change(&write.target, done);
    });
    (Folder::leading_to(&api), api)
}

fn started_syncs(api: &Api) -> Vec<Value> {
    let writes = api.attempted_writes();
    let syncs = writes
        .iter()
        .filter_map(|write| write.body.pointer("/operation/sync"));
    syncs.cloned().collect()
}

#[test]
fn recover_does_not_sync_a_source_that_renders_nothing() {
    let empty = failed_application(false, json!({ "prune": true }));
    let (folder, api) = install(empty.clone(), empty);

    let ran = folder.run("recover --yes");

    assert_eq!(started_syncs(&api), [""; 0]);
    assert_eq!(ran.code, 1);
    let why = "error[source-empty]: the source of Application argocd renders nothing";
    assert!(ran.out.contains(why), "{}", ran.out);
}

#[test]
fn recover_notices_a_source_that_became_empty_since_the_last_comparison() {
    let [stale, fresh] =
        [true, false].map(|renders| failed_application(renders, json!({ "prune": true })));
    let (folder, api) = install(stale, fresh);

    let ran = folder.run("recover --yes");

    assert_eq!(started_syncs(&api), [""; 0]);
    assert!(
        ran.code == 1 && ran.err.contains("renders nothing"),
        "{}",
        ran.err
    );
}

#[test]
fn recover_syncs_the_compared_revision_if_it_renders_something_or_may_be_empty() {
    for (renders, allow_empty) in [(true, false), (false, true)] {
        let automated = json!({ "prune": true, "allowEmpty": allow_empty });
        let failed = failed_application(renders, automated);
        let (folder, api) = install(failed.clone(), failed);

        folder.run("recover --yes");

        let syncs = started_syncs(&api);
        assert_eq!(syncs.len(), 1);
        assert!(syncs[0]["prune"] == true && syncs[0]["revision"] == "compared");
    }
}

#[test]
fn a_missing_chart_server_is_named_in_place_of_the_source() {
    let source = json!({ "repoURL": "git://argocd-chart-server.argocd.svc/argocd.git" });
    let application = json!({
        "kind": "Application",
        "metadata": { "name": "argocd" },
        "spec": {
            "source": source,
            "syncPolicy": { "automated": { "prune": true } },
        },
        "status": {
            "sync": { "status": "Unknown", "comparedTo": { "source": source } },
            "conditions": [{ "type": "ComparisonError", "message": "connection refused" }],
            "resources": [{ "kind": "Deployment", "status": "Unknown", "requiresPruning": true }],
        },
    });
    let object = |kind: &str, replicas: u8| json!({ "kind": kind, "metadata": { "name": "argocd-chart-server" }, "spec": { "replicas": replicas } });
    let (deployment, service) = (object("Deployment", 1), object("Service", 1));
    for (present, expected) in [
        (
            vec![service.clone()],
            "chart-server-missing: Deployment argocd-chart-server is gone",
        ),
        (
            vec![deployment.clone()],
            "chart-server-missing: Service argocd-chart-server is gone",
        ),
        (
            vec![object("Deployment", 0)],
            "chart-server-missing: Deployment argocd-chart-server is scaled to zero",
        ),
        (
            vec![deployment, service],
            "application-conditions: ComparisonError",
        ),
    ] {
        let findings = official_chart([present, vec![application.clone()]].concat()).findings();
        assert!(findings[0].starts_with(expected), "{findings:?}");
        assert_eq!(
            findings[1..],
            ["application-status: Application argocd cannot be compared with its source"]
        );
    }
}

#[test]
fn an_install_without_argocd_cm_is_still_an_install() {
    let mut objects = official_objects([]);
    objects.retain(|object| object["metadata"]["name"] != "argocd-cm");

    let ran = Folder::serving(objects).run("doctor");

    assert_eq!(
        ran.out,
        "error[settings-missing]: ConfigMap argocd-cm is gone, and Argo CD cannot work without it\n  remedy: Create what is gone from the chart that installed this Argo CD.\n"
    );
    assert!(
        ran.code == 1 && !ran.err.contains("not installed"),
        "{}",
        ran.err
    );
}

const STARTED: &str = "2026-01-01T09:00:00Z";
const CONTROLLER_LOG: &str = r#"2026-01-01T10:00:00.5Z time="2026-01-01T10:00:00Z" level=warning msg="Failed to save cluster info: dial tcp: lookup redis.invalid: no such host"
2026-01-01T10:00:01.5Z time="2026-01-01T10:00:01Z" level=info msg="Reconciliation completed""#;
const SERVER_LOG: &str = r#"2026-01-01T10:00:00.5Z {"level":"warning","msg":"Failed to resync revoked tokens. retrying again in 1 minute: WRONGPASS invalid username-password pair","time":"2026-01-01T10:00:00Z"}"#;

#[test]
fn a_redis_that_argo_cd_cannot_use_is_named_with_the_cause() {
    for (component, log, cause) in [
        (
            "application-controller",
            CONTROLLER_LOG,
            "dial tcp: lookup redis.invalid: no such host",
        ),
        (
            "server",
            SERVER_LOG,
            "WRONGPASS invalid username-password pair",
        ),
    ] {
        assert_eq!(
            official_chart([pod(component, STARTED, log)]).findings(),
            [format!(
                "redis-unusable: pod {component} cannot use Redis: {cause}"
            )]
        );
    }
}

#[test]
fn failures_from_before_redis_was_up_do_not_count() {
    for (redis_ready, findings) in [(STARTED, 1), ("2026-01-01T10:00:05Z", 0)] {
        let folder = official_chart([
            pod("server", STARTED, SERVER_LOG),
            workload("redis", "redis:8"),
            pod("redis", redis_ready, ""),
        ]);
        assert_eq!(folder.findings().len(), findings, "{redis_ready}");
    }
}
