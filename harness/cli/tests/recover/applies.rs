//! A running apply is left alone, and a killed one is recovered as soon as its death is known.

use std::process::Stdio;
use std::time::Duration;

use serde_json::{Value, json};

use crate::site::*;
use crate::stand_in::{Release, config_map, merged, object};

const RUNNING: &str = "may still be running";
const WAIT: &str = "secrets/sh.helm.release.v1.argocd-handover-wait.v2";

/// A handover with a timeout of 900 s, whose wait began so long ago and has this outcome.
fn waiting(seconds: i64, outcome: &str, written: i64) -> [Value; 3] {
    let config = json!({ "wait": { "timeoutSeconds": 900 } });
    let handover = Release {
        name: "argocd-handover",
        revision: 2,
        config,
        ..Release::default()
    };
    let writes = json!({ "metadata": { "managedFields": [{ "time": ago(written) }] } });
    [
        aged(handover.secret(), seconds + 2),
        aged(
            record(
                "argocd-handover-wait",
                "handover-wait",
                2,
                "pending-upgrade",
            ),
            seconds,
        ),
        merged(
            config_map("argocd-handover", json!({ "outcome": outcome })),
            writes,
        ),
    ]
}

#[test]
fn a_wait_that_may_be_alive_stops_every_repair_and_names_the_time() {
    for (seconds, outcome, written) in [(800, "pending", 800), (800, "succeeded", 5)] {
        let site = Site::new(
            waiting(seconds, outcome, written)
                .into_iter()
                .chain([killed_upgrade()]),
        );
        let ran = site.is_left_alone(RUNNING);
        assert!(
            ran.code == 1 && ran.out.contains("recover` after 20"),
            "{ran:#?}"
        );
    }
}

#[test]
fn a_wait_is_cleared_once_its_outcome_or_its_deadline_has_gone_unanswered() {
    Site::new(waiting(100, "succeeded", 70)).deletes(&[WAIT]);
    Site::new(waiting(1030, "pending", 1030)).deletes(&[WAIT]);
}

#[test]
fn a_wait_is_over_once_a_later_handover_has_begun() {
    let later = aged(record("argocd-handover", "handover", 3, "deployed"), 70);
    Site::new(waiting(200, "pending", 70).into_iter().chain([later])).deletes(&[WAIT]);
}

#[test]
fn recover_waits_out_the_last_seconds_itself() {
    let site = Site::new(waiting(100, "succeeded", 57));
    assert_eq!(site.folder.run("recover --yes").code, 0);
    assert!(site.api.object(WAIT).is_null());
}

#[test]
fn each_release_gets_the_time_that_helm_may_need() {
    Site::new([aged(killed_upgrade(), 100)]).is_left_alone(RUNNING);
    Site::new([aged(killed_upgrade(), 300)]).deletes(&[KILLED_UPGRADE]);
    Site::new([aged(record("argocd", "argocd", 2, "pending-upgrade"), 1000)])
        .is_left_alone(RUNNING);
}

#[test]
fn a_token_release_is_busy_for_as_long_as_its_job() {
    const RECORD: &str = "secrets/sh.helm.release.v1.argocd-tokens-final.v1";
    let pending = aged(
        record("argocd-tokens-final", "tokens", 1, "pending-install"),
        300,
    );
    let job = |status| object("Job", "argocd-tokens-final", json!({ "status": status }));
    let ended = json!({ "type": "Complete", "status": "True", "lastTransitionTime": ago(100) });
    Site::new([pending.clone(), job(json!({ "active": 1 }))]).is_left_alone(RUNNING);
    Site::new([pending.clone(), job(json!({ "conditions": [ended] }))]).deletes(&[RECORD]);

    // A free local state shows that the apply is dead, if it has the release's own module.
    let site = Site::new([pending, job(json!({ "active": 1 }))]);
    site.own_state([resource("terraform_data", "has_namespace", json!({}))]);
    site.is_left_alone(RUNNING);
    site.own_state([resource("terraform_data", "bootstrapped", json!({}))]);
    site.deletes(&[RECORD]);
}

#[test]
fn a_free_local_state_proves_the_death_of_its_own_apply_only() {
    let site = Site::new(waiting(5, "pending", 5));
    site.own_state([helm_release("argocd", "deployed")]);
    site.is_left_alone(RUNNING);
    site.own_state([helm_release("argocd-handover-wait", "deployed")]);
    site.deletes(&[WAIT]);
}

#[test]
fn a_lock_beside_a_state_that_cannot_be_opened_proves_nothing() {
    let site = Site::new(waiting(5, "pending", 5));
    site.folder.write(".terraform/environment", "default");
    site.abandon_lock();
    site.is_left_alone("cannot be opened");
    assert!(site.folder.path(LOCK).exists());
}

#[test]
fn with_a_remote_backend_the_cluster_alone_tells() {
    let site = Site::new(waiting(5, "pending", 5));
    let resources = [
        site.reading_of_secret(),
        helm_release("argocd-handover-wait", "deployed"),
    ];
    let server = tiny_http::Server::http("127.0.0.1:0").unwrap();
    let backend = json!({ "http": { "address": format!("http://{}", server.server_addr()) } });
    let (remote, left_over) = (state(resources.clone()).to_string(), resources);
    std::thread::spawn(move || {
        for request in server.incoming_requests() {
            request
                .respond(tiny_http::Response::from_string(&remote))
                .unwrap();
        }
    });
    site.folder.write(
        "main.tf.json",
        json!({ "terraform": { "backend": backend } }),
    );
    site.shell("terraform init");
    // These are from the time before the state moved.
    site.bare_state(left_over);
    site.abandon_lock();

    site.is_left_alone(RUNNING);

    waiting(100, "succeeded", 70)
        .into_iter()
        .for_each(|it| site.api.put(it));
    site.deletes(&[WAIT]);
}

#[test]
fn a_local_apply_is_left_alone_until_it_is_killed() {
    let site = Site::new([killed_upgrade()]);
    let command = "touch started; while [ -e started ]; do sleep 0.1; done";
    let slow = json!({ "provisioner": { "local-exec": { "command": command } } });
    site.folder.write(
        "main.tf.json",
        json!({ "resource": { "terraform_data": { "slow": slow } } }),
    );
    let mut apply = site.command("terraform");
    let mut apply = apply
        .args(["apply", "-auto-approve"])
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    while !site.folder.path("started").exists() {
        assert!(apply.try_wait().unwrap().is_none(), "the apply ended");
        std::thread::sleep(Duration::from_millis(50));
    }
    site.own_state([]);
    site.is_left_alone("Terraform is running");

    apply.kill().unwrap();
    apply.wait().unwrap();
    let lock = site.folder.read(LOCK);
    let ran = site.deletes(&[KILLED_UPGRADE]);

    assert!(ran.code == 0 && !site.folder.path(LOCK).exists());
    site.shell(&copy_of(&ran, "the lock file").1);
    assert_eq!(site.folder.read(LOCK), lock);
}

#[test]
fn an_apply_that_starts_between_two_repairs_stops_the_second() {
    let second = record("argocd-teardown", "teardown", 2, "pending-upgrade");
    let site = Site::new([killed_upgrade(), second]);
    let running = aged(record("argocd", "argocd", 2, "pending-upgrade"), 0);
    site.api.on_write(move |api, _| api.put(running.clone()));

    let ran = site.deletes(&[KILLED_UPGRADE]);

    assert!(ran.code == 1 && ran.err.contains(RUNNING), "{ran:#?}");
}
