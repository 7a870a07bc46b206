//! Local accounts and their tokens. `recover` lists no token again: it may have been revoked.

use std::iter::repeat;

use argocd_stack_cluster::{Error, Listing, account};
use argocd_stack_contract::tokens::{Registered, ledger};
use argocd_stack_token::{Entry, Rejection, format_time};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use k8s_openapi::jiff::Timestamp;

use super::prelude::*;
use super::remedies::likely_bootstrap;
use crate::seen::state::possible_tokens;

pub(super) const CHECKS: &[Check] = &[
    Check::error("accounts-broken", broken)
        .expects("local accounts can log in and use their tokens")
        .remedy("Correct that key."),
    Check::warning("token-unlisted", unlisted)
        .expects("Argo CD accepts the tokens that were handed out")
        .remedy("Issue another: change the account's token_rotation and apply, or run `argocd-stack token mint`. Take a revoked one out of registered_tokens."),
    Check::warning("token-expiring", expiring)
        .expects("no token without a successor is about to expire")
        .remedy("Mint its successor with `argocd-stack token mint`, or revoke it if nothing needs it."),
];

const NOTICE_SECONDS: i64 = 7 * 86_400;
/// This machine's clock may be a little behind the one that wrote the time.
const LEEWAY_SECONDS: i64 = 60;
const RESTORE: &str = "Apply, which writes it again. Do not restart the server first: it would make up a new key and void every token.";

fn broken(seen @ Seen { objects, now, .. }: &Seen) -> Faults {
    let Some(secret) = objects.secret(SECRET)? else {
        let fault = Fault::new("there is no Secret argocd-secret");
        return Ok(vec![fault.remedy(restore_key(seen, ""))]);
    };
    let setting = objects.config_map(SETTINGS)?;
    let setting = setting.and_then(|it| account::broken_setting(it, secret));
    let unreadable = setting.into_iter().chain(Listing::of(secret, None).broken);
    let mut faults = faults(unreadable.map(|error| error.to_string()))?;
    let lacks = |key| secret.bytes(key).is_none_or(<[u8]>::is_empty);
    let replace = |resource| format!(" with `-replace='{}{resource}'`", likely_bootstrap(seen));
    if lacks(SIGNING_KEY) {
        // No plan sees a single key go, so the Job runs only if a label changes.
        let remedy = restore_key(seen, &replace("random_password.argocd_server_secretkey"));
        faults.push(Fault::new("argocd-secret has no server.secretkey").remedy(remedy));
    }
    if lacks("admin.password") && objects.setting(SETTINGS, "admin.enabled")? != "false" {
        let (resource, effect) = match seen.keeps_secrets_in_cluster() {
            true => ("random_password.admin", "makes a new one"),
            false => (
                "module.admin_password.time_static.changed",
                "writes the bootstrap's again",
            ),
        };
        let fault = Fault::new("admin is enabled, but argocd-secret has no admin.password");
        faults.push(fault.remedy(format!("Apply{}, which {effect}.", replace(resource))));
    }
    for (key, text) in secret.texts() {
        let time = text.parse().map_or(0, Timestamp::as_second);
        if key.ends_with(".passwordMtime") && time - now > LEEWAY_SECONDS {
            let evidence = format!(
                "{key} in argocd-secret is {}, so until then a login succeeds and its session is refused",
                format_time(time)
            );
            faults.push(Fault::new(evidence).remedy("Set it to a time in the past."));
        }
    }
    Ok(faults)
}

/// How to get the signing key back. `flag` is what the apply needs if the state does not hold it.
fn restore_key(seen: &Seen, flag: &str) -> String {
    match seen.keeps_secrets_in_cluster() {
        true => format!(
            "The state holds no copy of the signing key. If you have a backup, run `argocd-stack restore` before the server restarts, and then apply. If not, apply{flag}, which makes a new key and voids every token."
        ),
        false => RESTORE.into(),
    }
}

fn secret(seen: &Seen) -> Known<&Secret> {
    let secret = seen.objects.secret(SECRET)?;
    secret.ok_or(Gap::Unknown("there is no Secret argocd-secret".into()))
}

/// The tokens in both modules' ledgers, each after its account.
fn registered(secret: &Secret) -> Known<Vec<(String, Registered)>> {
    let unreadable = |key| Gap::Unknown(format!("{key} in argocd-secret cannot be parsed"));
    let [first, second] = ["bootstrap", "final"].map(|it| ledger(secret, it).map_err(unreadable));
    let accounts = first?.into_iter().chain(second?);
    let tokens = accounts.flat_map(|(account, tokens)| repeat(account).zip(tokens));
    Ok(tokens.collect())
}

fn unlisted(seen: &Seen) -> Faults {
    let secret = secret(seen)?;
    let settings = seen.objects.config_map(SETTINGS)?;
    let settings = settings.ok_or(Gap::Unread)?;
    let (listed, ledger) = (Listing::of(secret, None).tokens, registered(secret));
    let state = seen.directory.iter().map(|directory| &directory.state);
    let gaps = (state.clone().filter_map(|it| it.as_ref().err())).chain(ledger.as_ref().err());
    let mut parts = Vec::from_iter(gaps.map(|gap| Err(gap.clone())));
    let (ledger, mut refused) = (ledger.unwrap_or_default(), Vec::new());

    let given = seen.tokens.iter().map(|(at, it)| (at.clone(), it.trim()));
    let held = state.flatten().flat_map(possible_tokens);
    for (place, token) in held.chain(in_secrets(&seen.objects)).chain(given) {
        let Some(id) = id_of(token) else { continue };
        let is_listed = listed.iter().any(|(_, entry)| entry.id == id);
        let will_be_renewed = (ledger.iter())
            .any(|(_, it)| it.entry.id == id && it.generation.is_some() && !it.is_renewed);
        match account::verify(settings, secret, token) {
            Ok(_) => {}
            // A token of another Argo CD has neither this key's signature nor a place on a list.
            Err(Error::Rejected(Rejection::Signature)) if !is_listed => {}
            // `token-expiring` or `renewal-failed` reports this one, with its own remedy.
            Err(Error::Rejected(Rejection::Expired(_))) if is_listed && will_be_renewed => {}
            Err(why @ (Error::BrokenSetting(_) | Error::BrokenList(_) | Error::NoSigningKey)) => {
                parts.push(Err(Gap::Unknown(why.to_string())));
            }
            Err(why) => {
                let evidence = format!("Argo CD refuses the token in {place}: {why}");
                parts.push(faults([evidence]));
                refused.push(id);
            }
        }
    }
    for (account, token) in &ledger {
        let id = &token.entry.id;
        let is_listed = (listed.iter()).any(|(owner, it)| owner == account && it.id == *id);
        // With `secrets_in_state = false`, the Job takes expired tokens off the lists.
        let has_expired = token.entry.exp.is_some_and(|exp| exp <= seen.now);
        let is_over = token.is_renewed || (has_expired && seen.keeps_secrets_in_cluster());
        if !is_listed && !is_over && !refused.contains(id) {
            parts.push(faults([format!(
                "Terraform registered token {id:?}, but account {account:?} does not list it"
            )]));
        }
    }
    combine(parts)
}

/// The tokens that the modules' Jobs have put in Secrets, each after its place.
fn in_secrets(objects: &Objects) -> Vec<(String, &str)> {
    let releases = objects.wanted().unwrap_or_default().into_iter();
    let accounts = releases.flat_map(|(_, wanted)| wanted.accounts.into_values());
    let token = |name: &str| {
        Some((
            format!("Secret {name}"),
            objects.secret_value(name, "token").ok()??,
        ))
    };
    accounts.filter_map(|it| token(&it.secret)).collect()
}

/// The id of an account's API token. Other text, sessions and projects' tokens have none.
fn id_of(token: &str) -> Option<String> {
    let payload = BASE64_URL_SAFE_NO_PAD.decode(token.split('.').nth(1)?);
    let claims: Value = serde_json::from_slice(&payload.ok()?).ok()?;
    let [iss, sub, jti] = ["iss", "sub", "jti"].map(|it| claims[it].as_str().unwrap_or_default());
    (iss == "argocd" && !sub.trim_end_matches(":apiKey").contains(':')).then(|| jti.into())
}

fn expiring(seen: &Seen) -> Faults {
    let secret = secret(seen)?;
    let (Listing { tokens, broken }, ledger) = (Listing::of(secret, None), registered(secret)?);
    // Otherwise a CronJob renews the modules' tokens, and `renewal-failed` watches it.
    let needs_apply = !seen.keeps_secrets_in_cluster();
    let mut faults = Vec::new();
    for (account, Entry { id, iat, exp }) in &tokens {
        let Some(exp) = *exp else { continue };
        let (left, time) = (exp.saturating_sub(seen.now), format_time(exp));
        let verb = if left > 0 { "expires" } else { "expired" };
        let evidence = format!("token {id:?} of account {account:?} {verb} at {time}");
        let has_successor = tokens.iter().any(|(owner, other)| {
            owner == account && other.iat > *iat && other.exp.is_none_or(|other| other > exp)
        });
        let issued = (ledger.iter()).find(|(_, it)| it.entry.id == *id && it.generation.is_some());
        // By default, an apply renews the module's own token in the last third of its life.
        let is_due = left < NOTICE_SECONDS.min(exp.saturating_sub(*iat) / 3);
        if issued.is_some_and(|(_, token)| is_due && !token.is_renewed) && needs_apply {
            let remedy = "Apply, which renews it within token_renew_before of its end, and hand out the new one.";
            faults.push(Fault::new(evidence).remedy(remedy));
        } else if issued.is_none() && (1..NOTICE_SECONDS).contains(&left) && !has_successor {
            faults.push(Fault::new(evidence));
        }
    }
    let gaps = broken.iter().map(|why| Err(Gap::Unknown(why.to_string())));
    combine(gaps.chain([Ok(faults)]))
}
