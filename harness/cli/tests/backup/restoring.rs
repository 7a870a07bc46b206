//! What a restore must leave alone, and how it stops.

use serde_json::json;

use crate::site::*;
use crate::stand_in::*;

fn site() -> Site {
    let site = Site::new(["shop", "till"].map(|name| application(name, json!({}))));
    site.back_up();
    site
}

#[test]
fn a_second_restore_writes_nothing() {
    let site = site();
    site.restore("new");
    let writes = site.new.attempted_writes();
    let ran = site.restore("new");
    assert!(
        ran.out.contains("nothing to add") && !ran.out.contains("another version"),
        "{ran:?}"
    );
    assert_eq!(site.new.attempted_writes(), writes);
}

#[test]
fn a_running_install_gets_only_what_it_lacks() {
    let site = site();
    site.old.remove("applications/shop");
    site.old.change(
        "applications/till",
        json!({ "spec": { "project": "other" } }),
    );
    site.old
        .put(argocd_secret(&[("admin.password", "changed".into())]));
    let ran = site.restore("old");
    assert_eq!(written(&site.old), ["applications/shop"]);
    assert_eq!(
        listed(&ran, "another version"),
        ["key admin.password of argocd-secret", "Application till"]
    );
}

#[test]
fn nothing_is_written_to_the_wrong_place_or_unasked() {
    let site = site();
    let call = "restore backup.age -i key.txt --context new";
    assert_fails(&site.folder.run(call), 2, "pass --yes");
    assert_fails(
        &site.folder.run(&format!("{call} --yes -n other")),
        2,
        "pass -n argocd",
    );

    site.new.put(config_map("argocd-cm", json!({})));
    assert_fails(&site.try_restore("new"), 1, "these modules did not install");

    site.new
        .put(secret("argocd-secret", &[("server.secretkey", "another")]));
    assert_fails(&site.try_restore("new"), 1, "has another signing key");

    site.new.put(with_metadata(
        namespace("argocd"),
        json!({ "deletionTimestamp": "2026-01-01T00:00:00Z" }),
    ));
    assert_fails(&site.try_restore("new"), 1, "is being deleted");
    assert_eq!(site.new.attempted_writes(), []);
}

#[test]
fn an_install_that_appears_after_the_plan_stops_it() {
    let site = site();
    site.new.on_write(|api, write| {
        if write.target == "namespaces/argocd" {
            api.put(secret("argocd-secret", &[("server.secretkey", "another")]));
        }
    });
    assert_fails(
        &site.try_restore("new"),
        1,
        "Secret argocd-secret was not written",
    );
    assert_eq!(key_of(&site.new, "server.secretkey").unwrap(), "another");
    assert!(site.restored().is_empty());
}

#[test]
fn a_refused_object_holds_up_no_other_and_the_next_run_adds_it() {
    let site = site();
    site.new.fail_times("create", "/applications", 422, 1);
    let ran = site.try_restore("new");
    assert_fails(&ran, 1, "Failed: Application shop");
    assert_fails(&ran, 1, "added 6 of 7");
    site.restore("new");
    assert_eq!(site.restored(), ["applications/till", "applications/shop"]);
}
