//! Whatever `recover` deletes is saved first, and can be put back.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::site::*;
use crate::stand_in::object;

#[test]
fn a_deleted_object_is_saved_privately_in_a_form_that_can_be_created() {
    let labels =
        json!({ "app": "timer", "controller-uid": "1", "batch.kubernetes.io/controller-uid": "1" });
    let selector = json!({ "matchLabels": { "batch.kubernetes.io/controller-uid": "1" } });
    let spec = json!({ "selector": selector, "template": { "metadata": { "labels": labels } } });
    let timer = object("Job", "argocd-handover-timer-2", json!({ "spec": spec }));
    let site = Site::new([
        record("argocd-handover", "handover", 2, "pending-upgrade"),
        timer,
    ]);
    let name = "sh.helm.release.v1.argocd-handover.v2";
    let mut before = site.api.object(&format!("secrets/{name}"));

    let ran = site.folder.run("recover --yes --kubeconfig kubeconfig");

    let read = |what: &str| {
        let (file, undo) = copy_of(&ran, what);
        assert_eq!(
            fs::metadata(&file).unwrap().permissions().mode() & 0o777,
            0o600
        );
        assert!(
            file.to_str()
                .unwrap()
                .contains("/terraform.tfstate.recover-")
        );
        let call = "kubectl --kubeconfig kubeconfig --context test create -f";
        assert_eq!(undo, format!("{call} {}", file.display()));
        serde_json::from_slice::<Value>(&fs::read(file).unwrap()).unwrap()
    };
    let metadata = before["metadata"].as_object_mut().unwrap();
    metadata.retain(|key, _| ["name", "namespace", "labels"].contains(&key.as_str()));
    assert_eq!(read(&format!("Secret {name}")), before);
    assert_eq!(
        read("Job argocd-handover-timer-2")["spec"],
        json!({ "selector": { "matchLabels": {} }, "template": { "metadata": { "labels": { "app": "timer" } } } })
    );
}

#[test]
fn what_cannot_be_saved_is_not_deleted() {
    let site = Site::new([killed_upgrade()]);
    let folder = site.folder.0.path().to_owned();
    site.api.on_request(move |_, request| {
        if request.target() == KILLED_UPGRADE {
            fs::remove_dir_all(&folder).unwrap();
        }
    });
    assert_eq!(site.is_left_alone("cannot write").code, 1);
}
