//! A taint goes only if its object works, and nobody can have meant it.

use serde_json::{Value, json};

use crate::site::*;
use crate::stand_in::merged;

fn with_taint(resource: Value) -> Site {
    let site = Site::new([]);
    site.own_state([helm_release("argocd", "deployed"), tainted(resource)]);
    site
}

/// Runs `recover`, and returns the one instance of the resource with this name.
#[track_caller]
fn untaint(site: &Site, name: &str) -> Value {
    let ran = site.recover();
    assert_eq!(
        (ran.code, site.api.attempted_writes()),
        (0, Vec::new()),
        "{ran:#?}"
    );
    let state = site.state();
    let mut resources = state["resources"].as_array().unwrap().iter();
    let instance = resources.find(|it| it["name"] == name).unwrap()["instances"][0].clone();
    assert!(instance["status"].is_null(), "{instance}");

    site.shell(&copy_of(&ran, "the state, secrets included,").1);
    assert!(site.folder.read(STATE).contains("tainted"));
    instance
}

#[test]
fn a_failed_create_whose_object_works_is_untainted() {
    let release = helm_release("argocd-handover", "failed");
    let instance = untaint(&with_taint(release.clone()), "argocd-handover");
    assert_eq!(
        instance["attributes"],
        release["instances"][0]["attributes"]
    );

    let application = resource(
        "argocd_application",
        "this",
        json!({ "id": "argocd:argocd" }),
    );
    untaint(&with_taint(application), "this");
}

#[test]
fn a_working_part_that_holds_others_is_untainted_even_after_a_full_create() {
    let release = helm_release("argocd-handover", "deployed");
    untaint(&with_taint(release), "argocd-handover");
}

#[test]
fn a_blank_identity_goes_with_the_taint() {
    let metadata =
        json!({ "metadata": [{ "name": "argocd-server", "namespace": "argocd", "uid": "" }] });
    let mut deployment = resource("kubernetes_deployment_v1", "this", metadata);
    deployment["instances"][0]["identity"] = json!({ "name": null });
    assert!(untaint(&with_taint(deployment), "this")["identity"].is_null());
}

#[test]
fn a_taint_that_somebody_asked_for_stays() {
    let of_module = |kind, name| {
        merged(
            resource(kind, name, json!({})),
            json!({ "module": "module.argocd" }),
        )
    };
    let secret =
        json!({ "metadata": [{ "name": "argocd-redis", "namespace": "argocd", "uid": "1" }] });
    for (resource, code) in [
        (of_module("random_password", "argocd_server_secretkey"), 0),
        (of_module("time_static", "changed"), 0),
        (of_module("terraform_data", "key_generation"), 0),
        (of_module("kubernetes_secret_v1_data", "argocd"), 0),
        (resource("kubernetes_secret_v1", "redis", secret), 1),
        (helm_release("neighbour", "deployed"), 1),
    ] {
        assert_eq!(
            with_taint(resource)
                .is_left_alone("somebody may have asked for that")
                .code,
            code
        );
    }
}

#[test]
fn what_is_broken_or_cannot_be_seen_stays_tainted() {
    let handover = || with_taint(helm_release("argocd-handover", "failed"));
    with_taint(helm_release("gone", "failed")).is_left_alone("release gone does not exist");
    with_taint(resource("aws_instance", "web", json!({})))
        .is_left_alone("terraform untaint 'aws_instance.web'");

    let site = handover();
    site.api.change(
        "applications/argocd",
        json!({ "status": { "health": { "status": "Degraded" } } }),
    );
    site.is_left_alone("not safe to untaint: Application argocd is Degraded");

    let site = handover();
    site.api.change(
        "applications/argocd",
        json!({ "spec": { "source": { "path": "never-compared" } } }),
    );
    site.is_left_alone("not safe to untaint");

    let site = handover();
    site.api.fail("*", "/applications", 403);
    site.is_left_alone("cannot be seen");
    let ran = site.folder.run("recover --yes --kubeconfig=absent");
    assert!(
        ran.code == 1 && ran.out.contains("cannot be seen"),
        "{ran:#?}"
    );
}
