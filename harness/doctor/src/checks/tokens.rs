//! Tokens that Argo CD refuses, or soon will. `recover` lists none again: it may have been revoked.

use argocd_stack_cluster::{Error, Listing, account};
use argocd_stack_contract::names::{SECRET, SETTINGS};
use argocd_stack_contract::tokens::ledger;
use argocd_stack_token::{Entry, Rejection, format_time};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use k8s_openapi::api::core::v1::Secret;
use serde::Deserialize;

use crate::check::{Check, Fault, Faults, Needs, combine, faults};
use crate::report::Severity;
use crate::seen::state::possible_tokens;
use crate::seen::{Gap, Seen, Sight};

pub(super) const CHECKS: &[Check] = &[
    Check {
        id: "token-unlisted",
        expects: "Argo CD accepts the tokens that were handed out",
        severity: Severity::Warning,
        needs: Needs::Install,
        probe: unlisted,
        remedy: "Issue another: change the account's token_rotation and apply, or run `argocd-stack token mint`. Take a revoked one out of registered_tokens.",
    },
    Check {
        id: "token-expiring",
        expects: "no token without a successor is about to expire",
        severity: Severity::Warning,
        needs: Needs::Install,
        probe: expiring,
        remedy: "Mint its successor with `argocd-stack token mint`, or revoke it if nothing needs it.",
    },
];

const NOTICE_SECONDS: i64 = 7 * 86_400;
const RENEW: &str =
    "Apply, which renews it within token_renew_before of its end, and hand out the new one.";

/// Where a token in a module's ledger comes from.
#[derive(Clone, Copy, PartialEq)]
enum Origin {
    /// The user gave it to the module.
    Given,
    /// The module issued it, and will renew it.
    Issued,
    /// The module has issued its successor, and lets it run out.
    Renewed,
}

/// The token lists and the ledgers in `argocd-secret`.
struct Tokens<'a> {
    secret: &'a Secret,
    listed: Vec<(String, Entry)>,
    /// The account, the id and the origin of each token in the ledgers.
    registered: Vec<(String, String, Origin)>,
    /// A gap for each list or ledger that cannot be parsed.
    unreadable: Vec<Faults>,
}

impl<'a> Tokens<'a> {
    fn read(seen: &'a Seen) -> Sight<Self> {
        let secret = seen.objects.secret(SECRET)?;
        let secret = secret.ok_or(Gap::unknown("there is no Secret argocd-secret"))?;
        let Listing { tokens, broken } = Listing::of(secret, None);
        let ledgers = ["bootstrap", "final"].map(|module| ledger(secret, module));
        let mut registered = Vec::new();
        for (account, tokens) in ledgers.iter().flatten().flatten() {
            let issued = tokens.iter().filter(|token| token.generation.is_some());
            let newest = issued.map(|token| token.entry.iat).max();
            for token in tokens {
                let origin = match token.generation {
                    None => Origin::Given,
                    Some(_) if Some(token.entry.iat) == newest => Origin::Issued,
                    Some(_) => Origin::Renewed,
                };
                registered.push((account.clone(), token.entry.id.clone(), origin));
            }
        }
        let keys = ledgers.into_iter().filter_map(Result::err);
        let reasons = keys.map(|key| format!("{key} in argocd-secret cannot be parsed"));
        let reasons = reasons.chain(broken.iter().map(Error::to_string));
        Ok(Self {
            secret,
            listed: tokens,
            registered,
            unreadable: reasons.map(|why| Err(Gap::unknown(why))).collect(),
        })
    }

    fn origin(&self, id: &str) -> Option<Origin> {
        let mut registered = self.registered.iter();
        registered.find_map(|(_, other, origin)| (other == id).then_some(*origin))
    }
}

fn unlisted(seen: &Seen) -> Faults {
    let tokens = Tokens::read(seen)?;
    let settings = seen
        .objects
        .config_map(SETTINGS)?
        .cloned()
        .unwrap_or_default();
    let (mut parts, mut refused, mut held) = (Vec::new(), Vec::new(), Vec::new());
    match seen.directory.as_ref().map(|directory| &directory.state) {
        Some(Ok(state)) => held = possible_tokens(state),
        Some(Err(gap)) => parts.push(Err(gap.clone())),
        None => {}
    }
    held.extend(seen.tokens.iter().map(|(at, it)| (at.clone(), it.trim())));
    for (place, token) in held {
        let Some(id) = id_of(token) else { continue };
        let is_listed = tokens.listed.iter().any(|(_, entry)| entry.id == id);
        match account::verify(&settings, tokens.secret, token) {
            Ok(_) => {}
            // A token of another Argo CD has neither this key's signature nor a place on a list.
            Err(Error::Rejected(Rejection::Signature)) if !is_listed => {}
            // `token-expiring` reports this one, with its own remedy.
            Err(Error::Rejected(Rejection::Expired(_)))
                if is_listed && tokens.origin(&id) == Some(Origin::Issued) => {}
            Err(why @ (Error::BrokenSetting(_) | Error::BrokenList(_) | Error::NoSigningKey)) => {
                parts.push(Err(Gap::unknown(why.to_string())));
            }
            Err(why) => {
                let evidence = format!("Argo CD refuses the token in {place}: {why}");
                parts.push(faults([evidence]));
                refused.push(id);
            }
        }
    }
    for (account, id, origin) in &tokens.registered {
        let is_listed = (tokens.listed.iter()).any(|(owner, it)| owner == account && it.id == *id);
        if !is_listed && *origin != Origin::Renewed && !refused.contains(id) {
            parts.push(faults([format!(
                "Terraform registered token {id:?}, but account {account:?} does not list it"
            )]));
        }
    }
    combine(parts.into_iter().chain(tokens.unreadable))
}

/// The id of an account's API token. Other text, sessions and projects' tokens have none.
fn id_of(token: &str) -> Option<String> {
    #[derive(Deserialize)]
    struct Claims {
        iss: String,
        sub: String,
        #[serde(default)]
        jti: String,
    }
    let payload = BASE64_URL_SAFE_NO_PAD.decode(token.split('.').nth(1)?);
    let Claims { iss, sub, jti } = serde_json::from_slice(&payload.ok()?).ok()?;
    (iss == "argocd" && !sub.trim_end_matches(":apiKey").contains(':')).then_some(jti)
}

fn expiring(seen: &Seen) -> Faults {
    let tokens = Tokens::read(seen)?;
    let faults = tokens
        .listed
        .iter()
        .filter_map(|(account, Entry { id, iat, exp })| {
            let (exp, time) = ((*exp)?, format_time((*exp)?));
            let left = exp.saturating_sub(seen.now);
            let verb = if left > 0 { "expires" } else { "expired" };
            let fault = Fault::new(format!(
                "token {id:?} of account {account:?} {verb} at {time}"
            ));
            let has_successor = tokens.listed.iter().any(|(owner, other)| {
                owner == account && other.iat > *iat && other.exp.is_none_or(|other| other > exp)
            });
            match tokens.origin(id) {
                Some(Origin::Renewed) => None,
                // By default, an apply renews a token in the last third of its life.
                Some(Origin::Issued) => (left < NOTICE_SECONDS.min(exp.saturating_sub(*iat) / 3))
                    .then(|| fault.remedy(RENEW)),
                _ => ((1..NOTICE_SECONDS).contains(&left) && !has_successor).then_some(fault),
            }
        });
    let faults = Ok(faults.collect());
    combine([faults].into_iter().chain(tokens.unreadable))
}
