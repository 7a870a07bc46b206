//! Against the stand-in for the Kubernetes API. The lab's scenarios use a real one.

use std::thread;

use serde_json::json;
use tempfile::TempDir;

use crate::run;
use crate::stand_in::{Folder, argocd_secret, config_map};

const MINT: &str = "token mint --account ci --yes --json";

/// A folder whose kubeconfig leads to an `argocd-secret` with `list` as the tokens of `ci`.
fn cluster(list: &str) -> TempDir {
    let accounts = json!({
        "accounts.ci": "login, apiKey", "accounts.off": "apiKey", "accounts.off.enabled": "false",
    });
    let secret = argocd_secret(&[("accounts.ci.tokens", list.into())]);
    Folder::serving(vec![config_map("argocd-cm", accounts), secret]).0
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
