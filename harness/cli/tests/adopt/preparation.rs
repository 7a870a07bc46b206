//! What `adopt` writes to the cluster.

use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use serde_json::{Value, json};

use crate::caller::{Caller, FINAL};
use crate::install::helm_install;
use crate::old_module::add_old_application;
use crate::stand_in::{Api, object};

/// The old module's install, with an object from its `extraObjects` and one that is unrelated.
fn old_install() -> Caller {
    let caller = Caller::new("terraform", FINAL, helm_install());
    add_old_application(&caller.api);
    let owner =
        json!({"manager": "argocd-controller", "operation": "Update", "fieldsV1": {"f:data": {}}});
    let tracked =
        json!({"labels": {"app.kubernetes.io/instance": "argocd"}, "managedFields": [owner]});
    caller
        .api
        .put(object("ConfigMap", "extra", json!({"metadata": tracked})));
    let unrelated = json!({"labels": {"app.kubernetes.io/instance": "shop"}});
    caller.api.put(object(
        "Secret",
        "unrelated",
        json!({"metadata": unrelated}),
    ));
    let options = json!({"argocd.argoproj.io/sync-options": "Replace=true"});
    caller.api.change(
        "services/mine",
        json!({"metadata": {"annotations": options}}),
    );
    caller
}

/// The patches that were accepted. Each must have named a version, which is left out here.
fn patches(api: &Api) -> Vec<(String, Value)> {
    let patches = api.writes().into_iter().map(|mut write| {
        let metadata = write.body["metadata"].as_object_mut().unwrap();
        let version = metadata.remove("resourceVersion").unwrap_or_default();
        assert!(write.verb == "patch" && version.is_string(), "{write:?}");
        (write.target, write.body)
    });
    patches.collect()
}

#[test]
#[ignore = "slow, so `.ci/run plans` runs it"]
fn it_makes_exactly_these_writes_and_reads_again_after_a_conflict() {
    let caller = old_install();
    // Someone changes the Service just before the first patch of it arrives.
    let is_first = AtomicBool::new(true);
    caller.api.on_request(move |api, request| {
        if (request.verb, &*request.name) == ("patch", "mine")
            && is_first.swap(false, Ordering::SeqCst)
        {
            let options = json!({"argocd.argoproj.io/sync-options": "Validate=false"});
            api.change(
                "services/mine",
                json!({"metadata": {"annotations": options}}),
            );
        }
    });
    caller.adopt(&["--yes"]).gives(0, &["forbid pruning"]);

    let pause = json!({
        "metadata": {"finalizers": null, "annotations": {"kubectl.kubernetes.io/last-applied-configuration": null}},
        "spec": {"syncPolicy": {"automated": null}},
        "status": {"history": null},
    });
    let applied =
        |fields| json!({"manager": "argocd-controller", "operation": "Apply", "fieldsV1": fields});
    let transfer = json!({"metadata": {"managedFields": [
        {"manager": "kubectl-edit", "operation": "Update", "fieldsV1": {"f:spec": {"f:paused": {}}}},
        applied(json!({"f:spec": {"f:replicas": {}, "f:template": {".": {}, "f:spec": {}}}})),
    ]}});
    let protect = json!({"metadata": {"annotations": {
        "argocd.argoproj.io/sync-options": "Validate=false,Prune=false",
        "argocd.argoproj.io/compare-options": "IgnoreExtraneous",
    }}});
    let release = json!({"metadata": {
        "labels": {"app.kubernetes.io/instance": null, "argocd.argoproj.io/instance": null, "app.kubernetes.io/managed-by": null},
        "annotations": {"argocd.argoproj.io/tracking-id": null},
    }});
    let expected = [
        ("applications/argocd", pause),
        ("deployments/argocd-dex-server", transfer.clone()),
        ("deployments/argocd-server", transfer),
        (
            "configmaps/extra",
            json!({"metadata": {"managedFields": [applied(json!({"f:data": {}}))]}}),
        ),
        ("services/mine", protect),
        ("secrets/argocd-redis", release.clone()),
        ("secrets/argocd-repo-shop", release.clone()),
        ("secrets/argocd-secret", release),
    ];
    assert_eq!(
        patches(&caller.api),
        expected
            .clone()
            .map(|(target, patch)| (target.into(), patch))
    );
    assert_eq!(caller.api.attempted_writes().len(), expected.len() + 1);
}

#[test]
fn a_failed_write_or_a_signal_undoes_the_earlier_writes_and_the_files() {
    let caller = old_install();
    let targets = [
        "applications/argocd",
        "deployments/argocd-dex-server",
        "deployments/argocd-server",
        "configmaps/extra",
        "services/mine",
        "secrets/argocd-redis",
        "secrets/argocd-repo-shop",
    ];
    let objects = || {
        targets.map(|target| {
            let mut object = caller.api.object(target);
            object["metadata"]["resourceVersion"].take();
            object
        })
    };
    let before = (objects(), caller.files());
    caller.api.fail("patch", "/secrets/argocd-secret", 403);
    caller.adopt(&["--yes"]).gives(1, &["may not patch"]);
    assert_eq!((objects(), caller.files()), before);
    let written = Vec::from_iter(patches(&caller.api).into_iter().map(|it| it.0));
    let there_and_back = Vec::from_iter(targets.iter().chain(targets.iter().rev()).copied());
    assert_eq!(written, there_and_back);
    caller.api.clear_faults();

    // The plan succeeds although Ctrl-C came while it ran.
    caller.before_each("plan", "kill -INT $PPID");
    caller.is_refused(&["--yes"], &["interrupted"]);

    caller.before_each("plan", "echo $PPID > ../pid");
    let (folder, is_first) = (caller.path(".."), AtomicBool::new(true));
    caller.api.on_request(move |_, request| {
        if (request.verb, &*request.name) == ("patch", "argocd-dex-server")
            && is_first.swap(false, Ordering::SeqCst)
        {
            let mut kill = Command::new("sh");
            kill.args(["-c", "kill -TERM $(cat pid)"])
                .current_dir(&folder);
            assert!(kill.status().unwrap().success());
            std::thread::sleep(Duration::from_secs(1));
        }
    });
    caller.adopt(&["--yes"]).gives(1, &["interrupted"]);
    assert_eq!((objects(), caller.files()), before);
    assert_eq!(caller.api.writes().len(), written.len() + 4);
}
