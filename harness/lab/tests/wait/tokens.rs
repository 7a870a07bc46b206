//! The Job of charts/tokens: what it makes, what it leaves alone, and that it loses no token.

use anyhow::Result;
use argocd_stack_token::{Password, SigningKey, now, verify};
use serde_json::{Value, json};

use crate::token_store::Store;

const KEY: &str = "hush <signing> key & more";
const REPORT: &str = "configmaps/release-report";

fn with_key() -> Store {
    let store = Store::default();
    store.set("argocd-secret", "server.secretkey", KEY);
    store
}

fn ci(rotation: &str) -> Value {
    json!({ "accounts": { "ci": { "rotation": rotation, "secret": "argocd-token-ci" } } })
}

fn apply(store: &Store, wanted: &Value) -> Result<()> {
    store.run(wanted, true)?.map_err(anyhow::Error::msg)
}

fn current_id(store: &Store) -> Result<String> {
    let token = store.get("argocd-token-ci", "token");
    let claims = verify(&token, &SigningKey::new(KEY.to_owned())?, now())?;
    Ok(claims.jti)
}

#[test]
fn a_token_minted_between_the_read_and_the_write_stays() -> Result<()> {
    let issued_by_terraform = json!({
        "inState": true, "accounts": { "ci": { "rotation": "", "entry": { "id": "ours", "iat": 1 } } },
    });
    for wanted in [issued_by_terraform, ci("")] {
        let store = with_key();
        store.race("accounts.ci.tokens", r#"[{"id":"minted","iat":1}]"#);

        apply(&store, &wanted)?;

        let listed = store.listed("ci");
        assert_eq!((listed.len(), &*listed[0]), (2, "minted"), "{wanted}");
    }
    Ok(())
}

#[test]
fn a_rotation_revokes_and_a_revoked_token_stays_revoked() -> Result<()> {
    let store = with_key();
    apply(&store, &ci("first"))?;
    let first = current_id(&store)?;

    apply(&store, &ci("second"))?;
    let token = store.get("argocd-token-ci", "token");
    assert_ne!(current_id(&store)?, first);
    assert_eq!(store.listed("ci"), [current_id(&store)?]);

    store.set("argocd-secret", "accounts.ci.tokens", "null");
    store.set("argocd-token-ci", "token", "");
    apply(&store, &ci("second"))?;
    assert_eq!(store.get("argocd-secret", "accounts.ci.tokens"), "null");
    assert_eq!(store.get("argocd-token-ci", "token"), token);
    Ok(())
}

#[test]
fn a_renewal_keeps_the_old_token_until_it_expires() -> Result<()> {
    let store = with_key();
    let mut wanted = ci("");
    wanted["lifetimeSeconds"] = 3600.into();
    wanted["renewBeforeSeconds"] = 600.into();
    apply(&store, &wanted)?;

    // The ledger and the list as they would be after two renewals, with the third due.
    let ledger = store.get("argocd-secret", "argocd-stack.tokens.final");
    let generation = serde_json::from_str::<Value>(&ledger)?["ci"][0]["generation"].take();
    let entry = |id, age: i64| json!({ "id": id, "iat": now() - age, "exp": now() - age + 3600, "generation": generation });
    let ours = [entry("due", 3100), entry("expired", 6200)];
    let list = json!([
        ours[1],
        ours[0],
        entry("minted", 0),
        entry("minted-expired", 4000)
    ]);
    let ledger = json!({ "ci": ours }).to_string();
    store.set("argocd-secret", "argocd-stack.tokens.final", &ledger);
    store.set("argocd-secret", "accounts.ci.tokens", &list.to_string());

    assert_eq!(store.run(&wanted, false)?, Ok(()));

    assert_eq!(store.listed("ci"), ["due", "minted", &current_id(&store)?]);
    Ok(())
}

#[test]
fn credentials_are_made_once_and_only_a_changed_label_replaces_one() -> Result<()> {
    let store = Store::default();
    store.set("argocd-redis", "auth", "theirs");
    store.set(
        "argocd-initial-admin-secret",
        "password",
        "their password\n",
    );
    let labelled = |key, redis| json!({ "owner": "bootstrap", "rotations": { "keyRotation": key, "redis": redis, "admin": "" } });
    let credentials = || {
        let own = ["server.secretkey", "admin.password"].map(|key| store.get("argocd-secret", key));
        (own, store.get("argocd-redis", "auth"))
    };

    // A scheduled run makes nothing, so that a restore can still bring the lost key back.
    let error = store.run(&labelled("v1", ""), false)?.unwrap_err();
    assert!(error.contains("has no server.secretkey"), "{error}");
    assert!(store.data(REPORT, "problems").contains("server.secretkey"));

    apply(&store, &labelled("v1", ""))?;
    let ([key, hash], redis) = credentials();
    assert_eq!((key.len(), &*redis), (32, "theirs"));
    assert!(Password::new("their password")?.matches(&hash)?);
    assert_eq!(store.data(REPORT, "problems"), "");

    // A lost state has empty labels.
    apply(&store, &labelled("", ""))?;
    assert_eq!(credentials(), ([key.clone(), hash.clone()], redis.clone()));

    apply(&store, &labelled("v2", "new"))?;
    let ([new_key, same_hash], new_redis) = credentials();
    assert!(new_key != key && new_redis != redis && same_hash == hash);
    Ok(())
}

#[test]
fn a_checksum_changes_only_with_what_its_pods_read() -> Result<()> {
    let store = with_key();
    store.set("own", "age", "first");
    let wanted = json!({
        "references": { "webhook.github.secret": "$own:hook" },
        "named": [{ "name": "own", "key": "age", "input": "The input", "readBy": "repoServer" }],
    });
    let checksums = || serde_json::from_str::<Value>(&store.data(REPORT, "checksums"));
    let carried = json!({ "server": "old-server", "repoServer": "old-repo" });
    store.write(
        REPORT,
        &json!({ "data": { "checksums": carried.to_string() } }),
    );

    apply(&store, &wanted)?;
    assert_eq!(checksums()?, carried);
    assert_eq!(
        store.get("argocd-secret", "webhook.github.secret"),
        "$own:hook"
    );

    store.set("own", "age", "second");
    assert_eq!(store.run(&wanted, false)?, Ok(()));
    assert_eq!(checksums()?["server"], "old-server");
    assert_eq!(checksums()?["repoServer"].as_str().map(str::len), Some(64));

    store.set("own", "age", "");
    let error = store.run(&wanted, false)?.unwrap_err();
    assert!(
        error.contains("The input names the Secret own, which has no key age"),
        "{error}"
    );

    apply(&store, &json!({}))?;
    assert!(checksums()?["repoServer"].is_null() && checksums()?["server"] != "old-server");
    assert_eq!(store.get("argocd-secret", "webhook.github.secret"), "");
    Ok(())
}
