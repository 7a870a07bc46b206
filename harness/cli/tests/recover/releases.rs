//! Which of Helm's records `recover` deletes, and which it must keep.

use serde_json::json;

use crate::site::*;
use crate::stand_in::{Release, object, official_objects};

const FIRST: &str = "secrets/sh.helm.release.v1.cd.v1";

#[test]
fn only_argo_cds_pending_release_is_cleared() {
    let neighbours = ["argocd-apps", "argocd-image-updater"];
    let records = neighbours.map(|name| record(name, name, 2, "pending-upgrade"));
    let site = Site::new(records.into_iter().chain([killed_upgrade()]));
    // Not even if the same state holds them.
    site.own_state(neighbours.map(|name| helm_release(name, "deployed")));

    let ran = site.deletes(&[KILLED_UPGRADE]);

    assert_eq!(ran.code, 0);
    assert_eq!(ran.out.matches("warning[release-pending]").count(), 2);
}

#[test]
fn another_release_of_the_official_chart_is_ours_only_if_the_state_holds_it() {
    let site = Site::new([record("second", "argo-cd", 2, "pending-upgrade")]);
    site.is_left_alone("It is not Argo CD's");
    site.own_state([helm_release("second", "deployed")]);
    site.deletes(&["secrets/sh.helm.release.v1.second.v2"]);
}

#[test]
fn nothing_is_cleared_without_consent() {
    let site = Site::new([killed_upgrade()]);
    let ran = site.folder.run("recover");
    assert!(
        ran.code == 2 && ran.err.contains("context \"test\""),
        "{ran:#?}"
    );
    assert!(
        ran.err
            .contains("revision 2 of Helm release argocd-projects")
    );
    assert_eq!(site.api.attempted_writes(), []);
}

#[test]
fn a_pending_handover_goes_with_its_own_timer() {
    let timer = |name| object("Job", name, json!({}));
    let pending = record("argocd-handover", "handover", 2, "pending-upgrade");
    Site::new([
        pending,
        timer("argocd-handover-timer-1"),
        timer("argocd-handover-timer-2"),
    ])
    .deletes(&[
        "secrets/sh.helm.release.v1.argocd-handover.v2",
        "jobs/argocd-handover-timer-2",
    ]);
}

#[test]
fn a_record_that_helm_wrote_meanwhile_stays() {
    let site = Site::new([killed_upgrade()]);
    site.api.on_request(|api, request| {
        if request.verb == "delete" {
            api.put(record("argocd-projects", "projects", 2, "deployed"));
        }
    });
    let ran = site.recover();
    assert!(
        ran.code == 1 && ran.err.contains("changed since it was examined"),
        "{ran:#?}"
    );
    assert_eq!(site.api.writes(), []);
    assert_eq!(site.shell("ls"), "kubeconfig\n");
}

#[test]
fn the_only_record_of_a_working_install_stays() {
    for (status, why) in [
        ("failed", "release-failed"),
        ("pending-install", "rollback cd 1"),
    ] {
        let site = Site::serving(official_objects([record("cd", "argo-cd", 1, status)]));
        site.is_left_alone(why);
        site.own_state([]);
        site.is_left_alone(why);
    }
}

#[test]
fn a_failed_install_is_cleared_only_if_it_is_down_and_the_state_lacks_it() {
    let site = Site::serving(official_objects([record("cd", "argo-cd", 1, "failed")]));
    site.api.change(
        "deployments/cd-argocd-server",
        json!({ "status": { "readyReplicas": 0 } }),
    );
    site.is_left_alone("release-failed");
    site.own_state([helm_release("cd", "failed")]);
    site.is_left_alone("release-failed");
    site.own_state([]);
    site.deletes(&[FIRST]);
}

#[test]
fn an_unfinished_uninstall_keeps_its_record_so_that_a_destroy_runs_the_hook_again() {
    let site = Site::new([record("argocd-teardown", "teardown", 1, "uninstalling")]);
    assert_eq!(site.is_left_alone("destroy again").code, 1);
}

#[test]
fn a_command_in_a_remedy_names_the_examined_cluster() {
    let site = Site::new([record("argocd-teardown", "teardown", 1, "uninstalling")]);
    site.folder
        .write("my config", site.folder.read("kubeconfig"));
    let ran = site
        .folder
        .run_with(&["doctor", "--kubeconfig", "my config"], &[]);
    let command = "`helm --kubeconfig 'my config' --kube-context test -n argocd uninstall";
    assert!(ran.out.contains(command), "{ran:#?}");
}

#[test]
fn a_failed_install_that_recover_cannot_clear_is_uninstalled_by_hand() {
    let site = Site::serving(official_objects([record("cd", "argo-cd", 1, "failed")]));
    let down = json!({ "status": { "readyReplicas": 0 } });
    site.api.change("deployments/cd-argocd-server", down);
    let command = "`helm --kube-context test -n argocd uninstall cd`";
    site.is_left_alone(command);
    site.bare_state([]);
    assert!(!site.is_left_alone(command).out.contains("--var-file"));
}

#[test]
fn the_only_record_of_a_working_wrapper_chart_stays_unless_the_bootstrap_made_it() {
    let wrapper = Release {
        chart: "platform",
        status: "pending-install",
        config: json!({ "argo-cd": {} }),
        ..Release::default()
    };
    let site = Site::serving(official_objects([wrapper.secret()]));
    site.is_left_alone("rollback argocd 1");

    site.api
        .put(wrapper.secret_with(json!({ "config": { "bootstrapFor": "argocd" } })));
    site.deletes(&["secrets/sh.helm.release.v1.argocd.v1"]);
}
