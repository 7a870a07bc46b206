//! Against a small stand-in for the Kubernetes API. The lab's scenarios use a real one.

use std::{fs, thread};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use tempfile::TempDir;
use tiny_http::{Method, Response, Server};

use crate::run;

const MINT: &str = "token mint --account ci --yes --json";

/// A folder whose kubeconfig leads to an `argocd-secret` with `list` as the tokens of `ci`.
fn cluster(list: &str) -> TempDir {
    let server = Server::http("127.0.0.1:0").unwrap();
    let dir = tempfile::tempdir().unwrap();
    let kubeconfig = json!({
        "current-context": "test",
        "contexts": [{"name": "test", "context": {"cluster": "test"}}],
        "clusters": [{"name": "test", "cluster": {"server": format!("http://{}", server.server_addr())}}],
    });
    fs::write(dir.path().join("kubeconfig"), kubeconfig.to_string()).unwrap();
    let settings = json!({"metadata": {}, "data": {
        "accounts.ci": "login, apiKey", "accounts.off": "apiKey", "accounts.off.enabled": "false",
    }});
    let mut secret = json!({"metadata": {"resourceVersion": "0"}, "data": {
        "server.secretkey": "a2V5", "accounts.ci.tokens": BASE64_STANDARD.encode(list),
    }});
    thread::spawn(move || {
        for (version, mut request) in server.incoming_requests().enumerate() {
            let mut answer = None;
            if request.url().contains("argocd-cm") {
                answer = Some((200, settings.clone()));
            } else if *request.method() == Method::Patch {
                let patch: Value = serde_json::from_reader(request.as_reader()).unwrap();
                let expected = &patch["metadata"]["resourceVersion"];
                if expected.is_null() || *expected == secret["metadata"]["resourceVersion"] {
                    let changes = patch["data"].as_object().unwrap().clone();
                    secret["data"].as_object_mut().unwrap().extend(changes);
                    secret["metadata"]["resourceVersion"] = version.to_string().into();
                } else {
                    answer = Some((409, json!({"status": "Failure", "code": 409})));
                }
            }
            let (code, body) = answer.unwrap_or((200, secret.clone()));
            request
                .respond(Response::from_string(body.to_string()).with_status_code(code))
                .unwrap();
        }
    });
    dir
}

#[test]
fn pipelines_that_mint_at_once_lose_no_token() {
    let dir = cluster(r#"[{"id":"earlier","iat":1}]"#);
    thread::scope(|scope| {
        for _ in 0..12 {
            scope.spawn(|| run(dir.path(), MINT, "").ok());
        }
    });
    let listed = run(dir.path(), "token list --json", "").json();
    assert_eq!(listed.as_array().unwrap().len(), 13);
}

#[test]
fn a_token_verifies_until_it_is_revoked_with_consent() {
    let dir = cluster("null");
    let minted = run(dir.path(), MINT, "").json();
    let verify = || {
        run(
            dir.path(),
            "token verify",
            minted["token"].as_str().unwrap(),
        )
    };
    let revoke = format!("token revoke {}", minted["entry"]["id"].as_str().unwrap());
    run(dir.path(), &revoke, "y\n").fails(2, "--yes");
    verify().ok();
    run(dir.path(), &format!("{revoke} --yes"), "").ok();
    verify().fails(1, "revoked or never registered");
}

#[test]
fn mint_refuses_a_broken_list_and_an_account_that_cannot_use_tokens() {
    let dir = cluster("[{");
    for (account, reason) in [
        ("ci", "left as it is"),
        ("off", "disabled"),
        ("admin", "lacks apiKey"),
        ("typo", "no account"),
    ] {
        run(
            dir.path(),
            &format!("token mint --yes --account {account}"),
            "",
        )
        .fails(1, reason);
    }
}
