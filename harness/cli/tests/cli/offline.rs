use std::fs;
use std::os::unix::fs::PermissionsExt;

use tempfile::tempdir;

use crate::run;

#[test]
fn hash_ignores_one_final_line_end_and_refuses_bad_lengths() {
    let dir = tempdir().unwrap();
    let hash = |stdin: &str| run(dir.path(), "hash", stdin);
    let check = format!("hash --verify {}", hash("sesame\n").ok().trim());
    run(dir.path(), &check, "sesame").ok();
    run(dir.path(), &check, "sesame\r\n").ok();
    run(dir.path(), &check, "sesame\n\n").fails(1, "does not match");
    hash("").fails(2, "empty");
    hash("\r\n").fails(2, "empty");
    hash(&"a".repeat(73)).fails(2, "73 bytes");
    run(dir.path(), "hash --verify a0", "sesame").fails(2, "single quotes");
}

#[test]
fn verify_says_when_the_keys_line_end_is_the_cause() {
    let dir = tempdir().unwrap();
    let with_key = |key: &str, args: &str, stdin: &str| {
        fs::write(dir.path().join("key"), key).unwrap();
        run(dir.path(), &format!("token {args} --key-file key"), stdin)
    };
    let keys = ["k3y", "k3y\n", "k3y\r\n"];
    for signer in keys {
        let token = with_key(signer, "mint --account ci", "").ok();
        with_key(signer, "verify", &token).ok();
        with_key("other\n", "verify", &token).fails(1, "another key");
        for key in keys.into_iter().filter(|&key| key != signer) {
            with_key(key, "verify", &token).fails(1, "final line end");
        }
    }
    let token = with_key("k3y", "mint --account ci", "").ok();
    with_key("k3y \n\n", "verify", &token).fails(1, "extra line ends");
    with_key("\u{feff}k3y\r\n", "verify", &token).fails(1, "byte order mark");
    with_key("azN5", "verify", &token).fails(1, "base64");
    for blank in ["", "\n", "\r\n", " \t\n", "\u{feff}\r\n"] {
        with_key(blank, "mint --account ci", "").fails(2, "empty");
        with_key(blank, "verify", &token).fails(2, "empty");
    }
}

#[test]
fn credentials_agree_with_each_other_and_overwrite_nothing() {
    let dir = tempdir().unwrap();
    let dir = dir.path();
    let made = run(dir, "credentials", "").json();
    let field = |name: &str| made[name].as_str().unwrap();
    run(dir, "credentials --out new.json", "").ok();
    run(dir, "credentials --out new.json", "").fails(2, "exists");

    assert_eq!(made.as_object().unwrap().len(), 3);
    fs::write(dir.join("key"), field("server_secretkey")).unwrap();
    let claims = run(
        dir,
        "token verify --json --key-file key",
        field("pipeline_token"),
    )
    .json();
    assert_eq!(claims["sub"], "pipeline:apiKey");
    let password = fs::read_to_string(dir.join("argocd-admin-password.txt")).unwrap();
    run(
        dir,
        &format!("hash --verify {}", field("admin_password_hash")),
        &password,
    )
    .ok();
    for name in ["new.json", "argocd-admin-password-2.txt"] {
        let mode = fs::metadata(dir.join(name)).unwrap().permissions().mode();
        assert_eq!(mode & 0o777, 0o600, "{name}");
    }
}

#[test]
fn a_secret_given_as_an_argument_is_not_repeated() {
    let dir = tempdir().unwrap();
    for call in ["hash sesame", "token verify sesame"] {
        let ran = run(dir.path(), call, "");
        ran.fails(2, "standard input");
        assert!(!ran.err.contains("sesame"), "{}", ran.err);
    }
    run(dir.path(), "hash --cost", "").fails(2, "--cost");
}

#[test]
fn mint_does_not_suggest_registering_a_token_for_admin() {
    let dir = tempdir().unwrap();
    fs::write(dir.path().join("key"), "k3y").unwrap();
    let advice = |account: &str| {
        let call = format!("token mint --account {account} --key-file key");
        run(dir.path(), &call, "").err
    };
    assert!(advice("ci").contains("registered_tokens"));
    assert!(advice("admin").contains("registers no token for admin"));
    assert!(!advice("admin").contains("registered_tokens"));
}
