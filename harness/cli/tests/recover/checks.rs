//! Each check has a healthy case, a faulty one, and one in which it gets no answer.

use serde_json::json;

use crate::site::*;
use crate::stand_in::config_map;

type Change = fn(&Site);

const HIDE_SECRETS: Change = |site| site.api.fail("*", "/secrets", 403);
const BREAK_STATE: Change = |site| site.folder.write(STATE, "{ cut off");

/// `resource-unrecorded` needs a plan to fail, so its faulty cases are in `unrecorded.rs`. Those of
/// `state-chart-stale` need the modules, and are in `chart_path.rs`.
#[rustfmt::skip]
const ROWS: [(&str, Change, Change); 7] = [
    ("release-pending", |site| site.api.put(killed_upgrade()), HIDE_SECRETS),
    ("release-failed", |site| site.api.put(record("argocd-projects", "projects", 2, "failed")), HIDE_SECRETS),
    (
        "handover-unfinished",
        |site| site.api.put(config_map("argocd-handover", json!({ "outcome": "pending" }))),
        |site| site.api.fail("*", "/configmaps", 500),
    ),
    ("state-locked", Site::abandon_lock, |site| {
        site.abandon_lock();
        site.shell("rm terraform.tfstate && ln -s terraform.tfstate terraform.tfstate");
    }),
    ("state-foreign", |site| site.bare_state([Site::new([]).reading_of_secret()]), |site| site.bare_state([])),
    ("resource-tainted", |site| site.own_state([tainted(helm_release("argocd", "failed"))]), BREAK_STATE),
    ("resource-missing", |site| site.own_state([helm_release("gone", "deployed")]), HIDE_SECRETS),
];

/// The lists of `doctor --json` that name the check after this change.
fn lists(check: &str, change: Change) -> Vec<&'static str> {
    let site = Site::new([]);
    site.own_state([helm_release("argocd", "deployed")]);
    change(&site);
    let report = site.folder.run("doctor --json").json();
    assert_eq!(site.api.attempted_writes(), []);
    let has_check = |list: &&str| {
        let mut entries = report[list].as_array().unwrap().iter();
        entries.any(|entry| *entry == check || entry["check"] == check)
    };
    ["passed", "findings", "skipped"]
        .into_iter()
        .filter(has_check)
        .collect()
}

#[test]
fn each_check_passes_a_healthy_install() {
    for check in ROWS
        .map(|row| row.0)
        .into_iter()
        .chain(["resource-unrecorded", "state-chart-stale"])
    {
        assert_eq!(lists(check, |_| ()), ["passed"], "{check}");
    }
}

#[test]
fn each_check_finds_its_fault() {
    for (check, fault, _) in ROWS {
        assert_eq!(lists(check, fault), ["findings"], "{check}");
    }
}

#[test]
fn no_check_passes_without_an_answer() {
    let more = [
        ("resource-unrecorded", HIDE_SECRETS),
        ("state-foreign", BREAK_STATE),
        ("state-chart-stale", BREAK_STATE),
    ];
    for (check, silence) in ROWS.map(|row| (row.0, row.2)).into_iter().chain(more) {
        assert_eq!(lists(check, silence), ["skipped"], "{check}");
    }
}
