//! The releases that deliver the user's Applications, after an apply or a destroy was killed.

use serde_json::{Value, json};

use crate::site::*;
use crate::stand_in::{Release, config_map, merged, object};

const RUNNING: &str = "may still be running";
const WAIT: &str = "secrets/sh.helm.release.v1.argocd-applications-wait.v2";

/// The entries' release with a timeout of 900 s, as it became so long ago.
fn entries(status: &str, seconds: i64) -> Value {
    let release = Release {
        name: "argocd-applications",
        revision: 2,
        status,
        config: json!({ "timeoutSeconds": 900 }),
        ..Release::default()
    };
    aged(release.secret(), seconds)
}

/// A wait that began so long ago. Its outcome was written 70 s ago.
fn waiting(seconds: i64, outcome: &str) -> Site {
    let wait = record(
        "argocd-applications-wait",
        "handover-wait",
        2,
        "pending-upgrade",
    );
    let report = config_map("argocd-applications", json!({ "outcome": outcome }));
    let writes = json!({ "metadata": { "managedFields": [{ "time": ago(70) }] } });
    Site::new([
        entries("deployed", seconds + 2),
        aged(wait, seconds),
        merged(report, writes),
    ])
}

#[test]
fn their_wait_is_left_alone_until_its_outcome_or_its_deadline_has_gone_unanswered() {
    waiting(800, "pending").is_left_alone(RUNNING);
    waiting(100, "done").deletes(&[WAIT]);
    waiting(1030, "pending").deletes(&[WAIT]);
}

#[test]
fn a_wait_whose_local_state_no_run_holds_is_cleared_at_once() {
    let site = waiting(100, "pending");
    site.own_state([resource("terraform_data", "bootstrapped", json!({}))]);
    site.deletes(&[WAIT]);
}

#[test]
fn a_destroy_has_the_whole_timeout_for_its_cascades() {
    Site::new([entries("uninstalling", 800), killed_upgrade()]).is_left_alone(RUNNING);
    Site::new([entries("uninstalling", 1030)]).is_left_alone("destroy again");
}

#[test]
fn a_pending_revision_goes_with_its_own_timer() {
    let timers =
        [1, 2].map(|it| object("Job", &format!("argocd-applications-timer-{it}"), json!({})));
    Site::new(timers.into_iter().chain([entries("pending-upgrade", 300)])).deletes(&[
        "secrets/sh.helm.release.v1.argocd-applications.v2",
        "jobs/argocd-applications-timer-2",
    ]);
}
