//! The checks that take the server's pods through a login, and the restart that cures two of them.

use argocd_stack_token::now;
use serde_json::{Value, json};

use crate::stand_in::{
    Api, CLIENT_SECRET, Folder, ISSUER, Write, client_secret, log_line, merged, oidc, our_pod,
};
use crate::table::{Case, forbid, healthy_install, table};

const POD: &str = "pods/argocd-server-0";
const CHECKS: [&str; 6] = [
    "server-stale",
    "server-keys-differ",
    "issuer-unreachable",
    "client-refused",
    "clock-skew",
    "login-errors",
];

table! {
    server_stale {
        faulty: make_stale => "still verifies sessions with https://old.example.test",
        unanswered: process(json!({ "refusal": "" })) => "did not log why it refuses",
    }
    server_keys_differ {
        given: |api| add_pod(api, json!({})),
        faulty: |api| add_pod(api, json!({ "key": "later" })) => "argocd-server-1 cannot read another pod's",
        unanswered: process(json!({ "silent_on": "callback" })) => "end of a login",
    }
    issuer_unreachable {
        faulty: issuer("https://typo.example.test") => "failed to query provider",
        unanswered: |api| api.fail("get", "/portforward", 500) => "cannot forward a port to pod argocd-server-0",
    }
    client_refused {
        faulty: |api| api.put(client_secret("an-outdated-secret")) => "invalid_client",
        unanswered: issuer("https://typo.example.test") => "end of a login",
    }
    clock_skew {
        given: process(json!({ "clock_lead": 3 })),
        faulty: process(json!({ "clock_lead": -400 })) => "s behind this machine's",
        unanswered: forbid("portforward") => "may not get and create pods/portforward",
    }
    login_errors {
        given: logged(&[(1000, "cannot cache encrypted accessToken")]),
        faulty: logged(&[(60, "Failed to verify oidc token: expired")]) => "logged: Failed to verify oidc token",
        unanswered: |api| api.fail("get", "/log$", 404) => "cannot read the log of pod argocd-server-0",
    }
}

fn process(fields: Value) -> impl Fn(&Api) {
    move |api| api.change(POD, json!({ "process": fields }))
}

fn make_stale(api: &Api) {
    process(json!({ "issuer": "https://old.example.test" }))(api);
}

fn add_pod(api: &Api, process: Value) {
    let fields = json!({ "metadata": { "name": "argocd-server-1" }, "process": process });
    api.put(merged(our_pod("server"), fields));
}

fn issuer(url: &str) -> impl Fn(&Api) {
    let data = json!({ "data": { "oidc.config": oidc(json!({ "issuer": url })) } });
    move |api| api.change("configmaps/argocd-cm", data.clone())
}

/// Gives the server a log of these messages, each after its age in seconds.
fn logged(messages: &[(i64, &str)]) -> impl Fn(&Api) + use<> {
    let log = String::from_iter(messages.iter().map(|(age, it)| log_line(now() - age, it)));
    move |api| api.change(POD, json!({ "log": log }))
}

/// Runs `doctor`, and gives its findings and those of `CHECKS` that passed.
fn findings_and_passes(api: &Api) -> (Vec<String>, Vec<&'static str>) {
    let ran = Folder::leading_to(api).run("doctor --json");
    let passed = ran.json()["passed"].take();
    let has_passed = |check: &&str| passed.as_array().unwrap().contains(&json!(check));
    (
        ran.findings(),
        CHECKS.into_iter().filter(has_passed).collect(),
    )
}

#[test]
fn corrected_settings_end_the_findings() {
    let case = Case::new("issuer-unreachable").after(issuer("https://typo.example.test"));
    case.fails("cannot start a login");
    case.after(issuer(ISSUER)).passes();

    let case =
        Case::new("client-refused").after(|api| api.put(client_secret("an-outdated-secret")));
    case.fails("invalid_client");
    case.after(|api| api.put(client_secret(CLIENT_SECRET)))
        .passes();
}

#[test]
fn without_single_sign_on_the_server_is_asked_nothing_and_all_pass() {
    let api = healthy_install();
    api.change(
        "configmaps/argocd-cm",
        json!({ "data": { "oidc.config": null } }),
    );
    api.fail("get", "argocd-server-0/portforward", 403);
    assert_eq!(findings_and_passes(&api), (vec![], CHECKS.to_vec()));
}

#[test]
fn nothing_passes_while_no_server_pod_is_ready() {
    let api = healthy_install();
    api.change(POD, json!({ "status": { "conditions": [] } }));
    assert_eq!(findings_and_passes(&api).1, [""; 0]);
}

#[test]
fn a_silent_pod_is_not_blamed_on_the_issuer_but_a_hanging_login_is() {
    let api = healthy_install();
    process(json!({ "silent_on": "/" }))(&api);
    assert_eq!(findings_and_passes(&api), (vec![], vec!["login-errors"]));

    let case = Case::new("issuer-unreachable").after(process(json!({ "silent_on": "login" })));
    case.fails("no answer came in time");
}

#[test]
fn only_the_issuers_own_answer_shows_that_it_accepts_the_client() {
    for reply in [
        "failed to get token: Post \"https://id.example.test/token\": connection refused",
        "failed to get token: oauth2: cannot fetch token: 503 Service Unavailable",
    ] {
        let case = Case::new("client-refused").after(process(json!({ "reply": reply })));
        case.cannot_tell(reply);
    }
}

#[test]
fn a_stale_pod_is_reported_although_another_cannot_be_asked() {
    let case = Case::new("server-stale").after(|api| {
        add_pod(api, json!({ "issuer": "https://old.example.test" }));
        api.fail("get", "argocd-server-0/", 500);
    });
    case.fails("pod argocd-server-1 is stale");
}

#[test]
fn a_reload_makes_a_server_stale_unless_it_shows_that_it_knows_the_issuer() {
    let reloaded =
        || Case::new("server-stale").after(logged(&[(60, "oidc config modified. restarting")]));
    reloaded().passes();
    for (refusal, why) in [
        ("x509: certificate signed by unknown authority", "TLS trust"),
        ("connection refused", "changed after the process started"),
    ] {
        reloaded()
            .after(process(json!({ "refusal": refusal })))
            .fails(why);
    }
}

#[test]
fn a_later_login_ends_an_error_and_the_users_claims_are_not_shown() {
    let error = (
        60,
        "cannot cache encrypted accessToken: full (claims=alice)",
    );
    let finding = Case::new("login-errors")
        .after(logged(&[error]))
        .fails("full");
    assert!(!finding.to_string().contains("alice"), "{finding}");
    let log = logged(&[error, (30, "Web login successful")]);
    Case::new("login-errors").after(log).passes();
}

#[test]
fn every_log_is_fetched_with_a_limit_and_a_cut_log_proves_no_absence() {
    let api = healthy_install();
    logged(&vec![(60, "finished call"); 10_000])(&api);

    let (findings, passes) = findings_and_passes(&api);

    assert_eq!((findings, passes), (vec![], CHECKS[..5].to_vec()));
    let mut reads = api.requests();
    reads.retain(|request| request.subresource == "log");
    assert!(reads.len() >= 3 && reads.iter().all(|it| it.query.contains_key("tailLines")));
}

#[test]
fn a_slow_log_or_port_is_not_an_unreachable_cluster() {
    for (path, unaffected) in [("/log$", &CHECKS[1..5]), ("/portforward", &CHECKS[5..])] {
        let api = healthy_install();
        api.stay_silent("get", path);
        assert_eq!(findings_and_passes(&api), (vec![], unaffected.to_vec()));
    }
}

#[test]
fn recover_restarts_a_stale_server_and_writes_nothing_else() {
    let api = healthy_install();
    make_stale(&api);
    let version = api.object("deployments/argocd-server")["metadata"]["resourceVersion"].take();
    api.on_write(|api, _| api.put(our_pod("server")));

    let ran = Folder::leading_to(&api).run("recover --yes");

    assert_eq!(ran.code, 0, "{}{}", ran.out, ran.err);
    let writes = api.attempted_writes();
    let annotations = &writes[0].body["spec"]["template"]["metadata"]["annotations"];
    let time = annotations["kubectl.kubernetes.io/restartedAt"]
        .as_str()
        .unwrap();
    assert!((now() - time.parse::<jiff::Timestamp>().unwrap().as_second()).abs() < 60);
    let metadata = json!({ "annotations": { "kubectl.kubernetes.io/restartedAt": time } });
    let patch = json!({
        "metadata": { "resourceVersion": version },
        "spec": { "template": { "metadata": metadata } },
    });
    assert_eq!(writes, [Write::patch("deployments/argocd-server", patch)]);
}

#[test]
fn recover_does_not_restart_a_server_that_would_make_up_a_key_or_exit() {
    let key = |value: Value| json!({ "data": { "server.secretkey": value } });
    let policy = json!({ "data": { "policy.csv": "g, dev" } });
    for (target, patch, remedy) in [
        ("secrets/argocd-secret", key(Value::Null), "Apply first"),
        ("secrets/argocd-secret", key(json!("")), "Apply first"),
        (
            "configmaps/argocd-rbac-cm",
            policy,
            "Correct the RBAC policy first",
        ),
    ] {
        let api = healthy_install();
        // Without a reload in its log, a server that cannot be asked would not count as stale.
        logged(&[(60, "oidc config modified. restarting")])(&api);
        api.fail("get", "argocd-server-0/portforward", 500);
        api.change(target, patch);

        let ran = Folder::leading_to(&api).run("recover --yes --timeout=2s");

        assert_eq!(api.attempted_writes(), []);
        assert!(ran.code == 1 && ran.out.contains(remedy), "{}", ran.out);
    }
}

#[test]
fn the_restart_is_refused_if_the_key_went_after_the_examination() {
    let api = healthy_install();
    make_stale(&api);
    // The logs are read after the Secrets.
    api.on_request(|api, request| {
        if request.subresource == "log" {
            api.change(
                "secrets/argocd-secret",
                json!({ "data": { "server.secretkey": null } }),
            );
        }
    });

    let ran = Folder::leading_to(&api).run("recover --yes --timeout=2s");

    assert_eq!(api.attempted_writes(), []);
    assert!(
        ran.code == 1 && ran.err.contains("has no server.secretkey"),
        "{}",
        ran.err
    );
}

#[test]
fn strict_passes_on_a_healthy_install_also_where_checks_do_not_apply() {
    let api = healthy_install();
    let assert_passes = || {
        let ran = Folder::leading_to(&api).run("doctor --strict");
        assert_eq!(ran.code, 0, "{}{}", ran.out, ran.err);
    };
    assert_passes();
    api.change(
        "configmaps/argocd-cm",
        json!({ "data": { "oidc.config": null } }),
    );
    api.remove("deployments/argocd-redis");
    assert_passes();
}
