//! What a backup leaves to the configuration, to controllers and to Git.

use serde_json::{Value, json};

use crate::site::*;
use crate::stand_in::*;

fn by_terraform(name: &str) -> Value {
    with_metadata(
        plain(name),
        managed(&[("HashiCorp", json!({ "f:data": {}, "f:type": {} }))]),
    )
}

/// An Application whose source has these objects, each as `Kind/name`.
fn parent(name: &str, is_automated: bool, children: &[&str]) -> Value {
    let resource = |child: &&str| {
        let (kind, name) = child.split_once('/').unwrap();
        let group = if kind == "Secret" { "" } else { "argoproj.io" };
        json!({ "group": group, "kind": kind, "namespace": "argocd", "name": name, "status": "Synced" })
    };
    let policy = json!({ "automated": is_automated.then_some(json!({})) });
    application(
        name,
        json!({
            "spec": { "destination": { "name": "in-cluster" }, "syncPolicy": policy },
            "status": { "resources": Vec::from_iter(children.iter().map(resource)) },
        }),
    )
}

#[test]
fn what_others_bring_back_is_left_out_by_name() {
    let app = |name, metadata| with_metadata(application(name, json!({})), metadata);
    let entry =
        json!({ "annotations": { "argocd-stack/entry": r#"{"key":"Application/entry"}"# } });
    let release = |name| json!({ "annotations": { "meta.helm.sh/release-name": name } });
    let owner = json!({ "apiVersion": "argoproj.io/v1alpha1", "kind": "ApplicationSet", "name": "teams", "uid": "1" });
    let site = Site::new([
        parent("argocd", false, &["AppProject/extra"]),
        object("AppProject", "extra", json!({})),
        with_metadata(
            object("AppProject", "argocd", json!({})),
            release("argocd-handover"),
        ),
        app("entry", entry.clone()),
        app("copy-of-entry", entry),
        app("generated", json!({ "ownerReferences": [owner] })),
        app("charted", release("argocd-apps")),
        app(
            "leaving",
            json!({ "deletionTimestamp": "2026-01-01T00:00:00Z" }),
        ),
        by_terraform("argocd-repo-a"),
        with_metadata(
            plain("labelled"),
            managed(&[("Terraform", json!({ "f:metadata": {} }))]),
        ),
        with_metadata(plain("argocd-token-ci"), release("argocd-tokens-final")),
        Release::default().secret(),
        with_metadata(
            argocd_secret(&[
                ("oidc.clientSecret", "hush".into()),
                ("argocd-stack.salt", "pinch".into()),
            ]),
            managed(&[
                (
                    "argocd-stack-final",
                    json!({ "f:data": { "f:oidc.clientSecret": {} } }),
                ),
                (
                    "argocd-stack-final-salt",
                    json!({ "f:data": { "f:argocd-stack.salt": {} } }),
                ),
            ]),
        ),
    ]);
    let ran = site.move_over();

    assert_eq!(
        site.restored(),
        ["secrets/labelled", "applications/copy-of-entry"]
    );
    assert_eq!(
        listed(&ran, "the configuration owns it"),
        [
            "ConfigMap argocd-cm",
            "ConfigMap argocd-rbac-cm",
            "key oidc.clientSecret of argocd-secret",
            "Secret argocd-repo-a",
            "Secret argocd-token-ci",
            "AppProject argocd",
            "AppProject extra",
            "Application argocd",
            "Application entry",
        ]
    );
    assert_eq!(
        listed(&ran, "ApplicationSet teams makes it"),
        ["Application generated"]
    );
    assert_eq!(
        listed(&ran, "Helm release argocd-apps"),
        ["Application charted"]
    );
    assert_eq!(listed(&ran, "being deleted"), ["Application leaving"]);
    assert_eq!(key_of(&site.new, "oidc.clientSecret"), None);
    assert_eq!(key_of(&site.new, "argocd-stack.salt").unwrap(), "pinch");
}

#[test]
fn a_child_is_left_to_its_parent_only_if_that_will_deploy_it() {
    let site = Site::new([
        parent(
            "root",
            true,
            &[
                "Application/root",
                "Application/child",
                "AppProject/roots",
                "Secret/git",
            ],
        ),
        parent("child", false, &["Application/of-manual"]),
        parent("of-manual", false, &[]),
        object("AppProject", "roots", json!({})),
        plain("git"),
    ]);
    let ran = site.move_over();
    assert_eq!(
        site.restored(),
        [
            "secrets/git",
            "appprojects/roots",
            "applications/of-manual",
            "applications/root"
        ]
    );
    assert_eq!(
        listed(&ran, "Application root deploys it"),
        ["Application child"]
    );
}

#[test]
fn secrets_that_the_modules_expect_are_held_unless_something_else_writes_them() {
    let named = ["moved", "ephemeral"]
        .map(|name| json!({ "name": name, "key": "password", "input": "oidc" }));
    for (in_state, expected) in [
        (true, &[][..]),
        (false, &["secrets/argocd-redis", "secrets/moved"]),
    ] {
        let wanted = json!({ "inState": in_state, "named": named }).to_string();
        let site = Site::new([
            config_map("argocd-tokens-final", json!({ "wanted": wanted })),
            with_metadata(
                argocd_secret(&[("hook", "hush".into())]),
                managed(&[("argocd-stack-final", json!({ "f:data": { "f:hook": {} } }))]),
            ),
            by_terraform("argocd-redis"),
            by_terraform("moved"),
            with_metadata(
                by_terraform("ephemeral"),
                json!({ "labels": { "app.kubernetes.io/managed-by": "Terraform" } }),
            ),
        ]);
        site.move_over();
        assert_eq!(site.restored(), expected);
        assert_eq!(
            key_of(&site.new, "argocd-stack.rotations").is_some(),
            in_state
        );
        assert_eq!(key_of(&site.new, "hook").is_none(), in_state);
    }
}
