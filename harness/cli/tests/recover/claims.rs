//! The bootstrap's claim on an install, after a first apply that was killed and saved nothing.

use serde_json::{Value, json};

use crate::site::*;
use crate::stand_in::{Api, KEY, Release, argocd_secret, config_map, kubeconfig, secret};
use crate::unrecorded::{configure, configure_small, made, remains};

const CLAIM: &str = "configmaps/argocd-secrets";
const KILLED: &str = "2026-01-01T00:00:00Z";
/// The bootstrap's release that makes the claim, and the time that it holds.
const RELEASE: &str = r#"resource "helm_release" "secrets" {
  name      = "argocd-secrets"
  namespace = "argocd"
  chart     = "./stack/charts/secrets"
}
resource "time_static" "iat" {}"#;

/// What that apply leaves once the install has begun. Its first release has these values.
fn claimed(knows_install: bool, installed_at: &str) -> Vec<Value> {
    let release = Release {
        name: "argocd-secrets",
        chart: "secrets",
        config: json!({ "knowsInstall": knows_install }),
        first_deployed: installed_at,
        ..Release::default()
    };
    vec![
        release.secret(),
        aged(argocd_secret(&[]), 600),
        aged(
            config_map("argocd-secrets", json!({ "state": KILLED })),
            600,
        ),
        config_map("argocd-cm", json!({})),
    ]
}

fn claimant(site: &Site) -> Value {
    site.api.object(CLAIM)["data"]["state"].take()
}

#[test]
fn the_claim_is_opened_and_no_credential_is_recorded_as_a_label() {
    let redis = secret("argocd-redis", &[("auth", "redis-password")]);
    let namespace = remains(601).remove(0);
    let site = Site::serving([claimed(false, KILLED), vec![namespace, redis]].concat());
    let code =
        "module \"bootstrap\" {\n source = \"./stack/bootstrap\"\n secrets_in_state = false\n}";
    configure(&site, code);

    let ran = site.recover();

    assert_eq!(claimant(&site), "open", "{ran:#?}");
    assert_eq!(site.api.attempted_writes().len(), 1);
    let state = site.folder.read(STATE);
    assert!(state.contains("kubernetes_namespace_v1"), "{ran:#?}");
    assert!(!state.contains(KEY) && !state.contains("redis-password"));
    assert!(!ran.out.contains("[resource-unrecorded]"), "{ran:#?}");
}

#[test]
fn in_the_users_own_namespace_a_release_shows_which_cluster_the_providers_reach() {
    let site = Site::serving(claimed(false, KILLED));
    configure_small(&site, RELEASE);
    let other = Api::start(claimed(false, "2026-01-01T00:00:01Z"));
    site.folder.write("other", kubeconfig(&[("other", &other)]));
    site.folder
        .write("terraform.tfvars", "kubeconfig = \"other\"");
    site.is_left_alone("error[state-foreign]");

    site.folder
        .write("terraform.tfvars", "kubeconfig = \"kubeconfig\"");
    let ran = site.recover();

    assert_eq!(claimant(&site), "open", "{ran:#?}");
}

#[test]
fn the_claim_on_an_install_that_is_in_use_or_was_adopted_stays() {
    let teardown = record("argocd-teardown", "teardown", 1, "deployed");
    let site = Site::serving([claimed(false, KILLED), vec![teardown]].concat());
    configure_small(&site, RELEASE);
    site.own_state([]);
    site.is_left_alone("argocd-stack adopt");

    site.api
        .remove("secrets/sh.helm.release.v1.argocd-teardown.v1");
    site.api.put(claimed(true, KILLED).remove(0));
    site.is_left_alone("argocd-stack adopt");

    // The state that made the claim needs no repair.
    let iat = resource(
        "time_static",
        "iat",
        json!({ "id": KILLED, "rfc3339": KILLED }),
    );
    site.api.put(made(secret("of-the-platform", &[]), 900));
    site.own_state([iat]);
    let report = site.folder.run("doctor --json").json();
    assert!(
        report["passed"].to_string().contains("resource-unrecorded"),
        "{report:#}"
    );
}
