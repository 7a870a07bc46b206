//! `adopt` on an install that Helm made: real plans, against a stand-in for the Kubernetes API.
//! The lab's scenarios apply them to a real one.

mod caller;
mod identity;
mod install;
mod judge;
mod mode;
mod moving;
mod old_module;
mod preparation;
mod refusals;
mod settings;
#[path = "../stand_in/mod.rs"]
mod stand_in;
mod switching;

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use caller::{CALL, Caller, ONE_BLOCK};
use install::{SECRET, helm_install};

const SETTINGS: &str = "argocd-settings.tf";
const SECRETS: &str = "argocd-secrets.auto.tfvars.json";

#[test]
fn a_helm_install_keeps_its_settings_and_its_secrets_stay_private() {
    // Saved on Windows, with a comment where the edit goes.
    let call = format!("\u{feff}{}", CALL.replace('\n', "\r\n"));
    let caller = Caller::new("terraform", &call, helm_install());
    caller
        .adopt(&[])
        .gives(2, &["context \"test\"", "secret/argocd-secret", "--yes"]);
    assert_eq!(
        (caller.read("main.tf"), caller.api.attempted_writes()),
        (call.clone(), vec![])
    );

    caller.adopt(&["--files-only"]).gives(
        0,
        &[
            "Found Argo CD v2.14.8, installed by Helm",
            "module.bootstrap.kubernetes_namespace_v1.this[0]",
            r#"module.argocd.module.secrets.kubernetes_secret_v1.this["argocd-repo-shop"]"#,
            "unused parts of the chart: dex.",
            "reach its resources. Grant update/* and delete/*",
            "Affected: proj:shop:deployer, role:dev.",
            "`logs, get`. Affected: role:dev.",
            "without ApplyOutOfSyncOnly: argocd, shop.",
            "without --files-only",
        ],
    );
    assert_eq!(caller.api.attempted_writes(), []);
    assert!(!caller.read(SETTINGS).contains(SECRET));
    let mode = fs::metadata(caller.path(SECRETS))
        .unwrap()
        .permissions()
        .mode();
    assert_eq!(mode & 0o777, 0o600);
    let edited = caller.read("main.tf");
    assert!(edited.starts_with(&call[..call.find("helm_values").unwrap()]));
    assert_eq!(edited.matches('\n').count(), edited.matches("\r\n").count());

    let values = caller.planned_values();
    for (pointer, expected) in [
        ("/global/image/tag", json!("v2.14.8")),
        ("/crds/install", json!(false)),
        (
            "/configs/cm/application.resourceTrackingMethod",
            json!("label"),
        ),
        (
            "/configs/cm/application.instanceLabelKey",
            json!("app.kubernetes.io/instance"),
        ),
        ("/configs/cm/admin.enabled", json!(true)),
        ("/configs/cm/ui.bannercontent", json!(install::ODD_LINE)),
        ("/configs/cm/resource.links", json!(install::ODD_TEXT)),
        ("/configs/params/server.insecure", json!(false)),
        ("/configs/params/controller.status.processors", json!("50")),
        ("/configs/rbac/policy.csv", json!(install::POLICY)),
        ("/configs/ssh/knownHosts", json!(install::HOSTS)),
        ("/server/ingress/enabled", json!(false)),
        ("/server/replicas", json!(3)),
        (
            "/controller/extraArgs",
            json!(["--from-helm", "--from-both"]),
        ),
        ("/repoServer/extraContainers", Value::Null),
    ] {
        let planned = values.pointer(pointer).filter(|value| **value != json!([]));
        assert_eq!(planned.unwrap_or(&Value::Null), &expected, "{pointer}");
    }

    // A second run keeps what the user has changed, and prepares the cluster.
    let reviewed = caller.read(SETTINGS).replace("\"50\"", "\"60\"");
    caller.write(SETTINGS, &reviewed);
    caller.adopt(&["--yes"]).gives(
        0,
        &["removes these settings: controller.status.processors in argocd-cmd-params-cm."],
    );
    assert_eq!(
        (caller.read(SETTINGS), caller.read("main.tf")),
        (reviewed, edited)
    );
    let labels = &caller.api.object("secrets/argocd-secret")["metadata"]["labels"];
    assert_eq!(*labels, json!({"app.kubernetes.io/part-of": "argocd"}));
}

#[test]
#[ignore = "slow, so `.ci/run plans` runs it"]
fn the_oldest_opentofu_adopts_into_one_block_and_forgets_the_users_own_release() {
    let caller = Caller::new("tofu-1.9", ONE_BLOCK, helm_install());
    let release = json!({
        "mode": "managed", "type": "helm_release", "name": "mine",
        "provider": "provider[\"registry.opentofu.org/hashicorp/helm\"]",
        "instances": [{"schema_version": 2, "attributes": {"id": "argocd", "name": "argocd", "namespace": "argocd", "chart": "argo-cd"}}],
    });
    caller.write_state(&[release]);
    caller.adopt(&["--yes", "--", "-refresh=false"]).gives(
        0,
        &[
            "does not destroy:\n  - helm_release.mine",
            "tofu state rm",
            "module.argocd.module.bootstrap[0].kubernetes_secret_v1.redis",
            "`kubectl --context test -n argocd delete secret -l",
        ],
    );
    assert!(caller.read("adopt-removed.tf").contains("destroy = false"));
}
