//! The checks of Redis.

use argocd_stack_token::now;
use serde_json::{Value, json};

use crate::stand_in::{Api, log_line, merged, our_pod, our_workload};
use crate::table::{Case, table};

const POD: &str = "pods/argocd-redis-0";
const CONTROLLER: &str = "pods/argocd-application-controller-0";

table! {
    redis_password {
        faulty: process(json!({ "password": "" })) => "answers without a password",
        unanswered: process(json!({ "silent_on": "PING" })) => "does not answer as Redis does",
    }
    redis_master {
        given: group(["slave", "master", "slave"]),
        faulty: group(["slave"; 3]) => "there is no master",
        unanswered: group(["master", "", ""]) => "pod argocd-redis-1 does not answer",
    }
    redis_unusable {
        faulty: log_failure => "cannot use Redis argocd-redis:6379: connection refused",
        unanswered: |api| api.change(CONTROLLER, json!({ "log": "unable to retrieve container logs" }))
            => "unable to retrieve container logs",
    }
}

fn process(fields: Value) -> impl Fn(&Api) {
    move |api| api.change(POD, json!({ "process": fields }))
}

/// Adds a replicated Redis whose pods have these roles. A pod with an empty role is silent.
fn group(roles: [&'static str; 3]) -> impl Fn(&Api) {
    move |api| {
        if api.object("deployments/argocd-redis").is_object() {
            api.remove("deployments/argocd-redis");
        }
        api.put(merged(
            our_workload("redis"),
            json!({ "kind": "StatefulSet" }),
        ));
        for (index, role) in roles.into_iter().enumerate() {
            let process = json!({ "role": role, "silent_on": role.is_empty().then_some("PING") });
            let name = format!("argocd-redis-{index}");
            let fields = json!({ "metadata": { "name": name }, "process": process });
            api.put(merged(our_pod("redis"), fields));
        }
    }
}

fn log_failure(api: &Api) {
    let log = log_line(now(), "Failed to save cluster info: connection refused");
    api.change(CONTROLLER, json!({ "log": log }));
}

#[test]
fn a_refused_password_is_a_fault_and_hides_the_role() {
    let earlier = || process(json!({ "password": "earlier" }));
    Case::new("redis-password")
        .after(earlier())
        .fails("refuses the password");
    Case::new("redis-master")
        .after(earlier())
        .cannot_tell("did not tell its role");
}

#[test]
fn a_fault_is_reported_although_something_else_is_silent() {
    let case = Case::new("redis-master").after(group(["master", "", "master"]));
    case.fails("pods argocd-redis-0, argocd-redis-2 each act as the master");

    let case =
        Case::new("redis-password").after(process(json!({ "password": "", "silent_on": "ROLE" })));
    case.fails("answers without a password");

    let case = Case::new("redis-unusable").after(|api| api.fail("get", "server-0/log", 500));
    case.after(log_failure).fails("connection refused");
}

#[test]
fn the_master_may_be_the_silent_pod() {
    let case = Case::new("redis-master").after(group(["slave", "slave", ""]));
    case.cannot_tell("pod argocd-redis-2 does not answer");
}

#[test]
fn a_redis_that_cannot_be_asked_does_not_pass() {
    let case = || Case::new("redis-password");
    let refused = case().after(|api| api.fail("get", "redis-0/portforward", 500));
    refused.cannot_tell("cannot forward a port");
    let garbled = case().after(process(
        json!({ "reply": "-ERR max number of clients\r\n\r\n" }),
    ));
    garbled.cannot_tell("max number of clients");
    case()
        .after(|api| api.remove(POD))
        .cannot_tell("no pod of Redis is running");
}

#[test]
fn without_a_ready_client_nothing_shows_that_redis_is_usable() {
    let case = Case::new("redis-unusable").after(|api| {
        api.remove(CONTROLLER);
        api.remove("pods/argocd-server-0");
    });
    case.cannot_tell("no controller or server pod is ready");
}

#[test]
fn an_external_redis_needs_only_a_password_for_the_server() {
    let external = |check| Case::new(check).after(|api| api.remove("deployments/argocd-redis"));
    external("redis-master").passes();
    let case = external("redis-password");
    case.passes();
    let case =
        case.after(|api| api.change("secrets/argocd-redis", json!({ "data": { "auth": "" } })));
    case.fails("the server is given no REDIS_PASSWORD");
}

#[test]
fn a_single_redis_that_became_a_replica_is_replaced() {
    let case = Case::new("redis-master").after(process(json!({ "role": "slave" })));
    let repair = "Delete pod argocd-redis-0, which empties Redis's cache";
    assert_eq!(case.fails("read-only replica")["repair"], repair);
}
