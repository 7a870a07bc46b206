//! `adopt` works only on the cluster that the directory is for.

use argocd_stack_contract::identity::fingerprint;
use serde_json::{Value, json};

use crate::caller::{CALL, Caller, FINAL, resource};
use crate::install::helm_install;
use crate::stand_in::{Api, config_map, secret};
use crate::{SECRETS, SETTINGS};

/// When the stand-in's Helm releases were first installed.
const INSTALLED_AT: i64 = 1_767_225_600;
const STAGING_POLICY: &str = "g, staging-testers, role:admin";

/// A second install of the same version, with its own RBAC.
fn staging(key: &str) -> Api {
    let own = [
        config_map("argocd-rbac-cm", json!({"policy.csv": STAGING_POLICY})),
        secret("argocd-secret", &[("server.secretkey", key)]),
    ];
    Api::start(helm_install().into_iter().chain(own))
}

fn release(address: &str, attributes: Value) -> Value {
    resource(
        address,
        "helm",
        json!({"schema_version": 2, "attributes": attributes}),
    )
}

#[test]
fn a_settled_state_lets_no_other_cluster_be_changed() {
    let caller = Caller::new("terraform", FINAL, helm_install());
    let values = json!({"wait": {"keyFingerprint": fingerprint("key-hush")}}).to_string();
    let handover = |values: &[&str]| {
        let attributes = json!({"id": "a", "name": "argocd-handover", "namespace": "argocd", "chart": "a", "values": values});
        release("module.argocd.helm_release.handover", attributes)
    };
    caller.write_state(&[handover(&[&values])]);

    // The providers follow the current context too, so only the state can tell.
    let other = staging("another-key");
    caller.add_other(&other, true);
    for flag in ["--yes", "--files-only"] {
        caller.is_refused(&[flag], &["not the directory's", "--context"]);
    }
    assert_eq!(
        (other.attempted_writes(), caller.ever_planned()),
        (vec![], "".into())
    );

    // Where the state says nothing, the plan still does.
    caller.write_state(&[handover(&[])]);
    caller.is_refused(&["--yes"], &["not this cluster's signing key"]);
    assert_eq!(other.attempted_writes(), []);

    caller.add_other(&other, false);
    let files = caller.files();
    caller.adopt(&["--yes"]).gives(0, &["Nothing to adopt"]);
    assert_eq!(caller.files(), files);
}

#[test]
#[ignore = "slow, so `.ci/run plans` runs it"]
fn the_final_module_alone_is_matched_by_what_its_provider_reads() {
    let caller = Caller::new("terraform", FINAL, helm_install());
    let other = staging("key-hush");
    caller.add_other(&other, false);
    caller.is_refused(&["--yes", "--context", "other"], &["reach another cluster"]);
    assert_eq!(other.attempted_writes(), []);

    // The provider that counts is the block's own, also where the default one agrees with adopt.
    let providers = "providers = { helm = helm, kubernetes = kubernetes.own }";
    let own = "provider \"kubernetes\" {\n  alias = \"own\"\n  config_path = var.kubeconfig\n  config_context = \"other\"\n}\n";
    caller.write("main.tf", &(FINAL.replace("# final", providers) + own));
    caller.is_refused(&["--yes"], &["reach another cluster"]);

    // If its providers do not name that one, only the key can tell.
    let providers = "providers = { helm = helm }";
    let unknown = FINAL
        .replace("\"key-hush\"", "terraform_data.key.id")
        .replace("# final", providers)
        + "resource \"terraform_data\" \"key\" {}\n";
    caller.write("main.tf", &unknown);
    caller.is_refused(&["--yes"], &["which cluster", "server_secretkey"]);
    assert!(!caller.ever_planned().contains("adopted_argocd_values"));
}

#[test]
fn another_clusters_settings_never_reach_the_directory() {
    let caller = Caller::new("terraform", CALL, helm_install());
    let other = staging("key-hush");
    caller.add_other(&other, false);
    caller.is_refused(
        &["--files-only", "--context", "other"],
        &["reach another cluster"],
    );
    assert!(!caller.ever_planned().contains(STAGING_POLICY));

    let stale =
        json!({"mine": 1, "adopted_argocd_secrets": {"configs.secret.githubSecret": "stale"}});
    caller.write(SECRETS, &stale.to_string());
    caller.adopt(&["--files-only"]).gives(0, &[]);
    assert!(caller.read(SETTINGS).contains("role:dev"));
    let secrets = caller.read(SECRETS);
    assert!(secrets.contains("\"mine\"") && !secrets.contains("stale"));

    // Files that are not applied yet do not go to the next cluster either.
    caller.add_other(&other, true);
    caller.is_refused(&["--yes"], &["was read from another cluster"]);
    assert_eq!(other.attempted_writes(), []);
}

#[test]
#[ignore = "slow, so `.ci/run plans` runs it"]
fn a_restored_cluster_and_a_lost_state_are_accepted() {
    let call = "module \"bootstrap\" {\n  source = \"../bootstrap\"\n  count = 1\n}\n";
    let caller = Caller::new("terraform", call, helm_install());
    let arguments = ["--", "-refresh=false"];
    let imported = [
        "only the bootstrap",
        "module.bootstrap[0].kubernetes_secret_v1.redis[0]",
    ];

    // This is all that a failed apply leaves after the state was lost.
    let key = json!({"schema_version": 3, "attributes": {"id": "none", "length": 32, "special": false, "result": "never-used"}});
    let generator = "module.bootstrap[0].random_password.argocd_server_secretkey";
    let mut key = resource(generator, "random", key);
    for (name, value) in [
        ("lower", true),
        ("upper", true),
        ("numeric", true),
        ("number", true),
    ] {
        key["instances"][0]["attributes"][name] = value.into();
    }
    for name in ["min_lower", "min_upper", "min_numeric", "min_special"] {
        key["instances"][0]["attributes"][name] = 0.into();
    }
    // A namespace of this name in another cluster says nothing about the install.
    let metadata = json!([{"name": "argocd", "uid": "elsewhere"}]);
    let namespace = json!({"schema_version": 0, "attributes": {"metadata": metadata}});
    let mut namespace = resource("kubernetes_namespace_v1.edge", "kubernetes", namespace);
    namespace["mode"] = "data".into();
    caller.write_state(&[key, namespace]);
    caller.adopt(&arguments).gives(0, &imported);

    // The uid is from before the restore. The release's record tells a restore from a stranger.
    let state = |installed_at: i64| {
        let metadata = json!([{"name": "argocd-secret", "namespace": "argocd", "uid": "before"}]);
        let read = json!({"schema_version": 0, "attributes": {"metadata": metadata}});
        let mut read = resource("kubernetes_secret_v1.mine", "kubernetes", read);
        read["mode"] = "data".into();
        let metadata = json!({"first_deployed": installed_at});
        let mine = json!({"id": "a", "name": "argocd", "namespace": "argocd", "chart": "a", "metadata": metadata});
        caller.write_state(&[read, release("helm_release.mine", mine)]);
    };
    state(INSTALLED_AT + 1);
    caller.is_refused(&arguments, &["the uid of Secret argocd-secret differs"]);
    state(INSTALLED_AT);
    caller.adopt(&arguments).gives(0, &imported);
    assert_eq!(caller.api.attempted_writes(), []);
}
