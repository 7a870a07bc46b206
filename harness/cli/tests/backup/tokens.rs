//! Which tokens a restore brings back.

use serde_json::{Value, json};

use crate::site::*;
use crate::stand_in::*;

const LIST: &str = "accounts.ci.tokens";
const LEDGER: &str = "argocd-stack.tokens.final";

fn entries(ids: &[&str]) -> Value {
    let entry = |id: &&str| json!({ "id": id, "iat": 1, "exp": (*id == "expired").then_some(2) });
    ids.iter().map(entry).collect()
}

fn credentials(listed: &[&str], registered: &[&str]) -> Value {
    let ledger = json!({ "ci": entries(registered) });
    argocd_secret(&[
        (LIST, entries(listed).to_string()),
        (LEDGER, ledger.to_string()),
    ])
}

/// A project whose role `deployer` may do everything, and has the token `t`.
fn project(name: &str, annotations: Value) -> Value {
    let tokens = json!([{ "id": "t", "iat": 1 }]);
    let role = json!({ "name": "deployer", "policies": ["p, all"], "groups": ["eve"], "jwtTokens": tokens });
    object(
        "AppProject",
        name,
        json!({
            "metadata": { "annotations": annotations },
            "spec": { "sourceRepos": ["*"], "roles": [role] },
            "status": { "jwtTokensByRole": { "deployer": { "items": tokens } } },
        }),
    )
}

fn site() -> Site {
    let record = json!({ "key": "AppProject/entry", "digest": "a", "tokens": ["deployer/t"] });
    let site = Site::new([
        credentials(&["issued", "minted", "expired"], &["issued"]),
        project("added", json!({})),
        project("entry", json!({ "argocd-stack/entry": record.to_string() })),
        project(
            "first",
            json!({ "meta.helm.sh/release-name": "argocd-projects" }),
        ),
    ]);
    site.back_up();
    site
}

fn line(id: &str, account: &str) -> String {
    format!("token {id:?} of {account:?}, expires never")
}

#[test]
fn a_new_cluster_gets_every_token_and_each_is_listed() {
    let site = site();
    let ran = site.restore("new");
    for key in [LIST, LEDGER] {
        assert_eq!(
            key_of(&site.new, key).unwrap(),
            key_of(&site.old, key).unwrap()
        );
    }
    assert_eq!(
        listed(&ran, "unless the next apply"),
        [line("issued", "ci"), line("t", "proj:entry:deployer")]
    );
    assert_eq!(
        listed(&ran, "no apply revokes"),
        [line("minted", "ci"), line("t", "proj:added:deployer")]
    );
    assert_eq!(
        listed(&ran, "Mint it again"),
        [r#"token "t" of "proj:first:deployer""#]
    );
    let (old, new) = (
        site.old.object("appprojects/added"),
        site.new.object("appprojects/added"),
    );
    assert_eq!(
        [&old["spec"], &old["status"]],
        [&new["spec"], &new["status"]]
    );
}

#[test]
fn a_project_of_the_configuration_gets_its_tokens_and_no_right() {
    let site = site();
    site.restore("new");
    let mut placeholder = site.new.object("appprojects/entry");
    placeholder["spec"]
        .as_object_mut()
        .unwrap()
        .remove("description");
    let role = json!({ "name": "deployer", "jwtTokens": [{ "id": "t", "iat": 1 }] });
    assert_eq!(placeholder["spec"], json!({ "roles": [role] }));
    assert_eq!(
        placeholder["status"],
        site.old.object("appprojects/entry")["status"]
    );
    let report = site.new.object("configmaps/argocd-applications");
    assert_eq!(
        report["data"],
        json!({ "entries": r#"{"AppProject/entry":false}"# })
    );
}

#[test]
fn a_running_install_takes_back_no_token() {
    let site = site();
    let without_tokens = json!({ "spec": { "roles": [{ "name": "deployer" }] }, "status": null });
    site.old.change("appprojects/added", without_tokens);
    site.old.remove("appprojects/entry");
    // Argo CD removes the whole list with its last token.
    for secret in [credentials(&[], &["issued"]), argocd_secret(&[])] {
        site.old.put(secret);
        let ran = site.restore("old");
        assert_eq!(listed(&ran, "may have been revoked").len(), 4, "{ran:?}");
        assert_eq!(site.old.attempted_writes(), []);
    }
}

#[test]
fn a_secret_that_waits_for_the_install_takes_the_tokens_unless_it_has_a_ledger() {
    for (keys, takes_tokens) in [(&[][..], true), (&[(LEDGER, "{}".to_owned())], false)] {
        let site = site();
        site.new.put(namespace("argocd"));
        site.new.put(argocd_secret(keys));
        let ran = site.restore("new");
        assert_eq!(key_of(&site.new, LIST).is_some(), takes_tokens);
        assert_eq!(ran.out.contains(&line("minted", "ci")), takes_tokens);
    }
}
