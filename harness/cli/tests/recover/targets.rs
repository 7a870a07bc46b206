//! Only the directory's own cluster is repaired.

use std::time::Duration;

use argocd_stack_ops::doctor::Doctor;
use argocd_stack_ops::repair::Repairer;
use argocd_stack_ops::{Cluster, ClusterOptions, Terraform};
use serde_json::{Value, json};

use crate::site::*;
use crate::stand_in::merged;

#[test]
fn the_directorys_own_cluster_is_repaired() {
    let site = Site::new([killed_upgrade()]);
    site.own_state([]);
    assert_eq!(site.deletes(&[KILLED_UPGRADE]).code, 0);
}

/// The data source by which the modules read a token release's report.
fn reading_of_report(secret_uid: &Value) -> Value {
    let metadata = json!({ "name": "argocd-tokens-final-report", "namespace": "argocd" });
    let attributes = json!({ "metadata": [metadata], "data": { "secretUid": secret_uid } });
    let read = resource("kubernetes_config_map_v1", "this", attributes);
    merged(read, json!({ "mode": "data" }))
}

#[test]
fn a_report_identifies_the_cluster_and_a_label_does_not() {
    let site = Site::new([killed_upgrade()]);
    let label = json!({ "result": "12345678", "length": 8 });
    site.bare_state([resource(
        "random_password",
        "argocd_server_secretkey",
        label,
    )]);
    site.is_left_alone("cannot be matched");

    let secret = site.api.object("secrets/argocd-secret");
    site.bare_state([reading_of_report(&secret["metadata"]["uid"])]);
    site.deletes(&[KILLED_UPGRADE]);
}

#[test]
fn another_cluster_is_left_alone_whatever_shows_it() {
    let namespace = json!({ "metadata": [{ "name": "argocd", "uid": "another" }] });
    let key = json!({ "result": "the-key-of-another-install" });
    for proof in [
        resource("kubernetes_namespace_v1", "this", namespace),
        Site::new([]).reading_of_secret(),
        reading_of_report(&json!("another")),
        resource("random_password", "argocd_server_secretkey", key),
    ] {
        let site = Site::new([killed_upgrade()]);
        site.bare_state([proof, tainted(helm_release("argocd", "failed"))]);
        site.abandon_lock();
        let ran = site.is_left_alone("error[state-foreign]");
        assert!(
            ran.code == 1 && !ran.out.contains("recover would"),
            "{ran:#?}"
        );
        assert!(site.folder.path(LOCK).exists());
    }
}

#[test]
fn a_directory_that_proves_nothing_is_no_way_round_and_no_dead_end() {
    let unrelated = state([resource("aws_instance", "web", json!({ "id": "i-1" }))]);
    let bare = state([tainted(helm_release("argocd", "failed"))]);
    for text in [unrelated.to_string(), bare.to_string(), "{ cut off".into()] {
        let site = Site::new([killed_upgrade()]);
        site.folder.write(STATE, text);
        let ran = site.is_left_alone("outside any Terraform directory");
        assert!(ran.code == 1 && !ran.out.contains("--var-file"), "{ran:#?}");

        site.shell("rm terraform.tfstate");
        assert_eq!(site.deletes(&[KILLED_UPGRADE]).code, 0);
    }
}

#[test]
fn a_repair_from_another_doctor_gets_no_further() {
    let site = Site::new([killed_upgrade()]);
    let error = json!([{ "type": "ComparisonError", "message": "no repository" }]);
    site.api.change(
        "applications/argocd",
        json!({ "status": { "conditions": error } }),
    );
    site.bare_state([Site::new([]).reading_of_secret()]);
    // The library looks for the engine on PATH, so the test runs again with the lab's.
    const AGAIN: &str = "WITH_THE_LABS_TOOLS";
    if std::env::var_os(AGAIN).is_none() {
        let mut test = site.command(std::env::current_exe().unwrap().to_str().unwrap());
        let output = test
            .env(AGAIN, "1")
            .arg("a_repair_from_another_doctor")
            .output()
            .unwrap();
        let printed = String::from_utf8_lossy(&output.stdout);
        return assert!(printed.contains("ok. 1 passed"), "{output:?}");
    }

    let options = ClusterOptions {
        kubeconfig: Some(site.folder.path("kubeconfig")),
        ..Default::default()
    };
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        let unbound = Doctor::new(&Cluster::connect(&options).await.unwrap());
        let report = unbound.examine(|_| ()).await;
        let terraform = Terraform::new(site.folder.0.path(), None).unwrap();
        let bound = unbound.with_terraform(terraform, Vec::new());
        let mut repairer = Repairer::new(&bound, Duration::from_secs(1));
        let applied = repairer.apply(report.repairs()[0]).await.unwrap_err();
        for error in [applied, repairer.refresh(&report).await.unwrap_err()] {
            assert!(
                error.to_string().contains("not the directory's cluster"),
                "{error}"
            );
        }
    });
    assert_eq!(site.api.attempted_writes(), []);
}

#[test]
fn verbose_shows_each_request_and_terraform_call_and_no_secret() {
    let site = Site::new([killed_upgrade()]);
    let password = resource(
        "random_password",
        "other",
        json!({ "result": "only-in-the-state" }),
    );
    site.own_state([password, tainted(helm_release("argocd", "failed"))]);
    let packed = site.api.object(KILLED_UPGRADE)["data"]["release"].take();

    let ran = site.folder.run("-v recover --yes");

    let lines = Vec::from_iter(ran.err.lines().filter_map(|line| line.strip_prefix("> ")));
    for request in site
        .api
        .requests()
        .iter()
        .filter(|it| it.subresource.is_empty())
    {
        let method = if request.verb == "delete" {
            "DELETE"
        } else {
            "GET"
        };
        assert!(
            lines.contains(&&*format!("{method} {}", request.path)),
            "{request:?}"
        );
    }
    assert_eq!(site.api.writes().len(), 1);
    for call in ["terraform state pull in", "terraform untaint in"] {
        assert!(
            lines.iter().any(|line| line.starts_with(call)),
            "{lines:#?}"
        );
    }
    for secret in [
        "only-in-the-state",
        crate::stand_in::REDIS_PASSWORD,
        packed.as_str().unwrap(),
    ] {
        assert!(!ran.err.contains(secret) && !ran.out.contains(secret));
    }
}
