//! The three results of a check, the summary and the exit codes.

use std::collections::BTreeSet;

use serde_json::json;

use crate::stand_in::Folder;
use crate::table::{Case, forbid, healthy_install};
use crate::{application, exposure, login, losses, redis, settings, tokens, versions, workloads};

/// The suite `recover` has the rows of the checks of releases and of the state.
const OTHER_TABLE: &str = include_str!("../recover/checks.rs");

/// The ids that `doctor --json` prints, with a directory so that none is left out.
fn all_checks() -> BTreeSet<String> {
    let folder = Folder::leading_to(&healthy_install());
    folder.write("main.tf", "");
    let report = folder.run("doctor --json --dir .").json();
    let lists = ["passed", "findings", "skipped"].map(|list| report[list].as_array().unwrap());
    let id = |it: &serde_json::Value| it.get("check").unwrap_or(it).as_str().unwrap().to_owned();
    lists.into_iter().flatten().map(id).collect()
}

#[test]
fn every_check_has_a_row() {
    let tables = [
        application::ROWS,
        exposure::ROWS,
        crate::in_cluster::ROWS,
        login::ROWS,
        losses::ROWS,
        redis::ROWS,
        settings::ROWS,
        crate::tenants::ROWS,
        tokens::ROWS,
        versions::ROWS,
        workloads::ROWS,
    ];
    let rows = BTreeSet::from_iter(tables.concat().iter().map(|row| row.replace('_', "-")));
    let mut untested = &all_checks() - &rows;
    untested.retain(|check| !OTHER_TABLE.contains(&format!("{check:?}")));
    // It fails exactly when it gets no answer, so it has the two cases in the next test.
    assert_eq!(Vec::from_iter(untested), ["access"]);
}

#[test]
fn access_fails_for_each_read_that_a_check_needs() {
    Case::new("access").passes();
    for kind in [
        "secrets",
        "configmaps",
        "pods",
        "statefulsets",
        "applications",
    ] {
        Case::new("access").after(forbid(kind)).fails(kind);
    }
}

#[test]
fn a_sound_install_prints_nothing() {
    let folder = Folder::leading_to(&healthy_install());
    for command in ["doctor --strict", "recover"] {
        let ran = folder.run(command);
        assert_eq!((ran.code, ran.out.as_str()), (0, ""), "{}", ran.err);
        assert!(
            ran.err.contains("0 failed, 0 could not tell"),
            "{}",
            ran.err
        );
    }
    let mut expected = all_checks();
    expected.retain(|check| !check.starts_with("state-") && !check.starts_with("resource-"));
    let passed = folder.run("doctor --json").json()["passed"].take();
    assert_eq!(
        serde_json::from_value::<BTreeSet<String>>(passed).unwrap(),
        expected
    );
}

#[test]
fn checks_that_do_not_apply_do_not_fail_strict() {
    // This install has no single sign-on, no Application and no directory.
    let api = healthy_install();
    api.change(
        "configmaps/argocd-cm",
        json!({ "data": { "oidc.config": null } }),
    );
    api.remove("applications/argocd");
    api.remove("secrets/sh.helm.release.v1.argocd-handover.v1");

    let ran = Folder::leading_to(&api).run("doctor --strict");

    assert_eq!(ran.code, 0, "{}{}", ran.out, ran.err);
}

#[test]
fn only_strict_fails_on_what_could_not_be_told() {
    let api = healthy_install();
    api.change(
        "applications/argocd",
        json!({ "operation": { "sync": {} } }),
    );
    let folder = Folder::leading_to(&api);
    for (command, code) in [
        ("doctor", 0),
        ("doctor --strict", 1),
        ("doctor --json --strict", 1),
    ] {
        let ran = folder.run(command);
        let err = Vec::from_iter(ran.err.split_whitespace().filter(|it| *it != "│")).join(" ");
        assert_eq!(ran.code, code, "{err}");
        let why = "4 checks could not tell (source-empty, application-conditions, sync-failed, application-status): Application argocd is syncing";
        assert!(
            err.contains(why) && err.contains("0 failed, 4 could not tell"),
            "{err}"
        );
    }
}

#[test]
fn a_cluster_that_refuses_everything_passes_no_check() {
    let api = healthy_install();
    api.fail("*", "/", 403);
    let folder = Folder::leading_to(&api);
    for command in ["doctor --json", "doctor --json --kubeconfig=absent"] {
        assert_eq!(folder.run(command).json()["passed"], json!([]));
    }
}
