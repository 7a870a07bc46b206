//! `secrets_in_state = false`: its renewals, its remedies, and the Secrets that the inputs name.

use argocd_stack_token::{Claims, SigningKey, format_time, now};
use serde_json::{Value, json};

use crate::stand_in::{Api, Folder, KEY, argocd_secret, config_map, merged, object, secret};
use crate::table::{Case, forbid, table};

const NAME: &str = "argocd-tokens-final";
const CRON_JOB: &str = "cronjobs/argocd-tokens-final";
const REPORT: &str = "configmaps/argocd-tokens-final-report";

table! {
    renewal_failed {
        given: install(json!({})),
        faulty: |api: &Api| api.remove(CRON_JOB) => "CronJob argocd-tokens-final is gone",
        unanswered: forbid("jobs") => "may not list jobs",
    }
}

/// The root module's release, changed by a patch of `wanted`. It renews tokens every five minutes,
/// a quarter of an hour before their end. Its last run succeeded, after one that failed.
fn install(patch: Value) -> impl Fn(&Api) {
    move |api| {
        let wanted = json!({
            "owner": "final", "inState": false, "named": [],
            "accounts": { "ci": { "secret": "argocd-token-ci" } },
            "lifetimeSeconds": 3600, "renewBeforeSeconds": 900,
        });
        let wanted = merged(wanted, patch.clone()).to_string();
        api.put(config_map(NAME, json!({ "wanted": wanted })));
        api.put(config_map(
            "argocd-tokens-final-report",
            json!({ "problems": "" }),
        ));
        api.change(
            "configmaps/argocd-cm",
            json!({ "data": { "accounts.ci": "apiKey" } }),
        );
        let spec = json!({ "schedule": "*/5 * * * *", "jobTemplate": {} });
        api.put(object("CronJob", NAME, json!({ "spec": spec })));
        run(api, 1, "Failed", "BackoffLimitExceeded");
        run(api, 2, "Complete", "");
        // A token in the last third of its life is not due yet.
        issue(api, 1000);
    }
}

/// Gives the account a token with so many seconds left, and returns its id.
fn issue(api: &Api, left: i64) -> String {
    let claims = Claims::new(
        &"ci".parse().unwrap(),
        now() + left - 3600,
        "1h".parse().ok(),
    );
    let (entry, key) = (
        json!(claims.entry()),
        SigningKey::new(KEY.as_bytes()).unwrap(),
    );
    // The Job has taken this token, which was minted elsewhere, off the list.
    let expired = json!({ "id": "old", "iat": 1, "exp": 2 });
    let ledger = json!({ "ci": [merged(entry.clone(), json!({ "generation": "a" })), expired] });
    api.put(argocd_secret(&[
        ("accounts.ci.tokens", json!([entry]).to_string()),
        ("argocd-stack.tokens.final", ledger.to_string()),
    ]));
    api.put(secret("argocd-token-ci", &[("token", &claims.sign(&key))]));
    claims.jti
}

/// The metadata of an object that this one owns.
fn owned_by(api: &Api, target: &str) -> Value {
    let owner = api.object(target);
    json!({ "ownerReferences": [{
        "apiVersion": "batch/v1", "kind": owner["kind"],
        "name": owner["metadata"]["name"], "uid": owner["metadata"]["uid"],
    }] })
}

/// Adds the CronJob's run of this number, with one condition.
fn run(api: &Api, number: i64, condition: &str, reason: &str) {
    let created = json!({ "creationTimestamp": format_time(now() - 600 + number) });
    let condition =
        json!({ "type": condition, "status": "True", "reason": reason, "message": "it gave up" });
    let fields = json!({
        "metadata": merged(owned_by(api, CRON_JOB), created), "status": { "conditions": [condition] },
    });
    api.put(object("Job", &format!("{NAME}-{number}"), fields));
}

fn renewal() -> Case {
    Case::new("renewal-failed").after(install(json!({})))
}

fn named(name: &str, key: &str, input: &str) -> Value {
    let labels = json!({ "app.kubernetes.io/part-of": "argocd" });
    json!({ "name": name, "key": key, "labels": labels, "input": input, "readBy": "applicationSet" })
}

#[test]
fn a_failed_run_is_quoted_until_a_later_one_succeeds() {
    let case = renewal();
    run(&case.api, 3, "Failed", "BackoffLimitExceeded");
    case.fails("Job argocd-tokens-final-3 of CronJob argocd-tokens-final failed: it gave up");

    let ended = json!({ "exitCode": 1, "message": "first\nforbidden\nforbidden\nno more tries\n" });
    let status = json!({ "name": "tokens", "state": { "terminated": ended } });
    let metadata = owned_by(&case.api, "jobs/argocd-tokens-final-3");
    let pod = json!({ "metadata": metadata, "status": { "containerStatuses": [status] } });
    case.api.put(object("Pod", "argocd-tokens-final-3-a", pod));
    case.fails("failed: forbidden no more tries");

    case.api.change(
        REPORT,
        json!({ "data": { "problems": "A Secret is gone." } }),
    );
    run(&case.api, 4, "Suspended", "");
    case.fails("failed: A Secret is gone.");

    run(&case.api, 4, "Complete", "");
    case.passes();
}

#[test]
fn a_pod_that_never_started_is_explained_by_its_events() {
    let case = renewal();
    run(&case.api, 3, "Failed", "DeadlineExceeded");
    for (name, pod, message) in [
        (
            "a",
            "argocd-tokens-final-3-a",
            "Failed to pull image nowhere",
        ),
        ("b", "argocd-tokens-final-3-a", "Error: ErrImagePull"),
        (
            "c",
            "argocd-tokens-final-31-a",
            "The longest, of another Job's pod",
        ),
    ] {
        let event =
            json!({ "type": "Warning", "involvedObject": { "name": pod }, "message": message });
        case.api.put(object("Event", name, event));
    }
    case.fails("its pod did not start: Failed to pull image nowhere");
}

#[test]
fn a_token_is_late_after_two_periods_and_a_suspension_is_named_first() {
    let case = renewal();
    issue(&case.api, 900 - 500);
    case.passes();
    issue(&case.api, 900 - 700);
    case.fails("has not renewed the token of account \"ci\"");

    case.api
        .change(CRON_JOB, json!({ "spec": { "suspend": true } }));
    let findings = Folder::leading_to(&case.api).findings();
    assert!(
        matches!(&findings[..], [only] if only.contains("suspended")),
        "{findings:?}"
    );
}

#[test]
fn an_install_that_needs_no_cron_job_lacks_none() {
    for patch in [json!({ "lifetimeSeconds": 0 }), json!({ "inState": true })] {
        let api = Case::new("").after(install(patch)).api;
        api.remove(CRON_JOB);
        api.fail("*", "/jobs", 403);
        let report = Folder::leading_to(&api).run("doctor --json").json();
        assert!(report["passed"].to_string().contains("renewal-failed"));
    }
}

#[test]
fn a_named_secrets_fault_is_reported_once_with_its_input() {
    let input = "oidc.clientSecret";
    let patch = json!({ "named": [named("issuer-client", "secret", input)] });
    let case = Case::new("secret-reference").after(install(patch));
    case.passes();
    let reports = |fault: &str| {
        let mut findings = Folder::leading_to(&case.api).findings();
        findings.retain(|it| it.contains("issuer-client"));
        let text =
            format!("secret-reference: {input} names the Secret issuer-client, which {fault}");
        assert_eq!(findings, [text]);
    };

    case.api.put(secret("issuer-client", &[("secret", "a")]));
    reports("lacks the label app.kubernetes.io/part-of=argocd");
    case.api.put(secret("issuer-client", &[("secret", "")]));
    reports("lacks the key secret and the label app.kubernetes.io/part-of=argocd");

    case.api.remove("secrets/issuer-client");
    run(&case.api, 3, "Failed", "BackoffLimitExceeded");
    let problem = format!("{input} names the Secret issuer-client, which does not exist.");
    case.api
        .change(REPORT, json!({ "data": { "problems": problem } }));
    reports("does not exist");
}

#[test]
fn no_remedy_promises_a_credential_from_the_state() {
    let case = Case::new("accounts-broken").after(install(json!({})));
    case.api.change(
        "configmaps/argocd-cm",
        json!({ "data": { "admin.enabled": "true" } }),
    );
    let keys = json!({ "server.secretkey": null, "admin.password": null });
    case.api
        .change("secrets/argocd-secret", json!({ "data": keys }));
    let remedy = |evidence| case.fails(evidence)["remedy"].to_string();
    assert!(remedy("no admin.password").contains("module.bootstrap.random_password.admin"));
    assert!(remedy("no server.secretkey").contains("random_password.argocd_server_secretkey"));

    case.api.remove("secrets/argocd-secret");
    assert!(remedy("there is no Secret").contains("argocd-stack restore"));
}

#[test]
fn revoking_a_modules_token_names_the_secret_that_still_holds_it() {
    let case = Case::new("token-unlisted").after(install(json!({})));
    let revoke = format!("token revoke {} --yes", issue(&case.api, 1000));

    let ran = Folder::leading_to(&case.api).run(&revoke);

    assert!(
        ran.code == 0 && ran.err.contains("Secret argocd-token-ci"),
        "{ran:#?}"
    );
    let findings = Folder::leading_to(&case.api).findings();
    let refused = "token-unlisted: Argo CD refuses the token in Secret argocd-token-ci";
    assert!(
        matches!(&findings[..], [only] if only.starts_with(refused)),
        "{findings:?}"
    );
}
