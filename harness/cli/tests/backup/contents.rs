//! What a backup holds.

use serde_json::json;

use crate::site::*;
use crate::stand_in::*;

#[test]
fn what_was_added_comes_back_without_its_life_in_the_old_cluster() {
    let spec =
        json!({ "project": "default", "source": { "repoURL": "a", "future": { "field": 1 } } });
    let metadata = json!({
        "name": "shop", "namespace": "argocd", "labels": { "team": "a" }, "annotations": { "note": "b" },
        "finalizers": ["resources-finalizer.argocd.argoproj.io"],
    });
    let site = Site::new([
        application(
            "shop",
            json!({ "metadata": metadata, "spec": spec, "operation": { "sync": {} } }),
        ),
        object(
            "ApplicationSet",
            "teams",
            json!({ "spec": { "generators": [] } }),
        ),
        object(
            "AppProject",
            "default",
            json!({ "spec": { "sourceRepos": [] } }),
        ),
        plain("repo-123"),
        with_metadata(
            namespace("argocd"),
            json!({ "labels": { "a": "b" }, "annotations": { "uids": "1" } }),
        ),
    ]);
    let ran = site.move_over();

    let crds = CRDS.map(|name| format!("customresourcedefinitions/{name}"));
    let rest = [
        "secrets/argocd-secret",
        "secrets/repo-123",
        "appprojects/default",
        "applications/shop",
        "applicationsets/teams",
    ];
    let all = written(&site.new);
    assert!(
        all[0] == "namespaces/argocd" && all[1..4] == crds && all[4..] == rest,
        "{all:?}"
    );
    let expected = json!({ "apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": metadata, "spec": spec });
    assert_eq!(site.new.writes()[7].body, expected);
    assert_eq!(
        site.new.object("secrets/repo-123")["data"],
        plain("")["data"]
    );
    assert_eq!(key_of(&site.new, "server.secretkey").unwrap(), KEY);
    let namespace = &site.new.object("namespaces/argocd")["metadata"];
    assert!(namespace["labels"]["a"] == "b" && namespace["annotations"]["uids"].is_null());
    assert!(
        ran.out
            .ends_with("Added 9 of 9. Now apply the configuration.\n"),
        "{ran:?}"
    );
}

#[test]
fn applications_of_the_namespaces_that_argo_cd_watches_come_back() {
    let inside =
        |namespace, kind| object(kind, "a", json!({ "metadata": { "namespace": namespace } }));
    let parameters = json!({ "application.namespaces": "team-*, /^ops[0-9]$/" });
    let site = Site::new([
        config_map("argocd-cmd-params-cm", parameters),
        inside("team-a", "Application"),
        inside("ops1", "Application"),
        inside("my-team-a", "Application"),
        inside("team-a", "ApplicationSet"),
        inside("team-a", "Secret"),
    ]);
    site.move_over();
    assert_eq!(
        site.restored(),
        [
            "namespaces/ops1",
            "namespaces/team-a",
            "ops1/applications/a",
            "team-a/applications/a"
        ]
    );
}

#[test]
fn of_certificates_and_keys_only_those_added_through_argo_cd_come_back() {
    let shared = |name, data, charts: &str| {
        let fields = json!({ "f:data": { format!("f:{charts}"): {} } });
        with_metadata(
            config_map(name, data),
            managed(&[("argocd-controller", fields)]),
        )
    };
    let site = Site::new([
        shared(
            "argocd-tls-certs-cm",
            json!({ "chart.test": "a", "added.test": "b" }),
            "chart.test",
        ),
        shared("argocd-gpg-keys-cm", json!({ "AB": "a" }), "AB"),
        shared(
            "argocd-ssh-known-hosts-cm",
            json!({ "ssh_known_hosts": "a" }),
            "nothing",
        ),
    ]);
    let ran = site.move_over();
    let certificates = "configmaps/argocd-tls-certs-cm";
    assert_eq!(site.restored(), [certificates]);
    assert_eq!(
        site.new.object(certificates)["data"],
        json!({ "added.test": "b" })
    );
    assert_eq!(
        listed(&ran, "configs.ssh.extraHosts"),
        ["SSH hosts added through Argo CD"]
    );

    // A ConfigMap that exists gets only the keys that it lacks.
    site.old.change(
        certificates,
        json!({ "data": { "chart.test": "new", "added.test": null } }),
    );
    site.restore("old");
    assert_eq!(
        site.old.object(certificates)["data"],
        json!({ "chart.test": "new", "added.test": "b" })
    );
}

#[test]
fn a_cluster_that_cannot_be_read_whole_gives_no_file() {
    let site = Site::new([]);
    let back_up = || site.folder.run("backup -R key.pub --out backup.age");
    site.old.fail("list", "/applicationsets", 403);
    assert_fails(&back_up(), 1, "may not list applicationsets");
    site.old.put(secret("argocd-secret", &[]));
    assert_fails(&back_up(), 1, "has no server.secretkey");
    site.old.remove("secrets/argocd-secret");
    assert_fails(&back_up(), 1, "name Argo CD's namespace with -n");
    assert!(!site.folder.path("backup.age").exists());
}

#[test]
fn a_backup_that_could_not_read_the_crds_needs_them_installed() {
    let site = Site::new([application("shop", json!({}))]);
    site.old.fail("get", "/customresourcedefinitions", 403);
    site.old.fail("get", "/namespaces/argocd$", 403);
    assert_eq!(listed(&site.back_up(), "not allowed to read it").len(), 3);
    assert_fails(
        &site.try_restore("new"),
        1,
        "does not serve applications.argoproj.io",
    );
    assert_eq!(site.new.attempted_writes(), []);
}
