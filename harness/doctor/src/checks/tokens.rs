//! Tokens that Argo CD refuses, or soon will. `recover` lists none again: it may have been revoked.

use argocd_stack_token::{Entry, Rejection, format_time};
use serde::Deserialize;
use serde_json::Value;

use crate::check::{Check, Fault, Faults, Needs, faults};
use crate::json::Json;
use crate::report::Severity;
use crate::seen::{Seen, Sight};
use argocd_stack_cluster::Error;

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

/// A token in a module's ledger.
struct Recorded {
    account: String,
    entry: Entry,
    /// The module issued it, and renews it.
    issued: bool,
    /// It has been renewed, and only lasts through the overlap.
    previous: bool,
}

fn ledgers(seen: &Seen) -> Sight<Vec<Recorded>> {
    let mut recorded = Vec::new();
    for owner in ["bootstrap", "final"] {
        let text = seen.secret_value("argocd-secret", &format!("argocd-stack.tokens.{owner}"))?;
        let ledger: Value = serde_json::from_str(&text.unwrap_or_default()).unwrap_or_default();
        for (account, tokens) in ledger.entries() {
            let is_issued = |token: &&Value| !token["generation"].is_null();
            let newest = tokens
                .items()
                .iter()
                .filter(is_issued)
                .map(|token| token["iat"].number())
                .max();
            recorded.extend(tokens.items().iter().filter_map(|token| {
                let (entry, issued) = (Entry::deserialize(token).ok()?, is_issued(&token));
                let previous = issued && Some(entry.iat) < newest;
                Some(Recorded {
                    account: account.clone(),
                    entry,
                    issued,
                    previous,
                })
            }));
        }
    }
    Ok(recorded)
}

fn unlisted(seen: &Seen) -> Faults {
    let tokens = seen.tokens.as_ref()?;
    let (mut found, mut reported) = (Vec::new(), Vec::new());
    for held in &tokens.held {
        match &held.verdict {
            // These have other checks.
            Ok(_) | Err(Error::BrokenSetting(_) | Error::BrokenList(_) | Error::NoSigningKey) => {}
            Err(Error::Rejected(Rejection::Expired(_)))
                if tokens.listing.tokens.iter().any(|(_, e)| e.id == held.id)
                    && is_issued(seen, &held.id)? => {}
            Err(why) => {
                found.push(format!(
                    "Argo CD refuses the token in {}: {why}",
                    held.origin
                ));
                reported.push(&held.id);
            }
        }
    }
    for Recorded {
        account,
        entry,
        previous,
        ..
    } in ledgers(seen)?
    {
        let is_listed = (tokens.listing.tokens.iter())
            .any(|(owner, listed)| *owner == account && listed.id == entry.id);
        if !is_listed && !previous && !reported.contains(&&entry.id) {
            found.push(format!(
                "Terraform registered token {:?}, but account {account:?} does not list it",
                entry.id
            ));
        }
    }
    faults(found)
}

fn is_issued(seen: &Seen, id: &str) -> Sight<bool> {
    Ok(ledgers(seen)?
        .iter()
        .any(|token| token.entry.id == id && token.issued && !token.previous))
}

fn expiring(seen: &Seen) -> Faults {
    let (listed, ledgers) = (&seen.tokens.as_ref()?.listing.tokens, ledgers(seen)?);
    let mut found = Vec::new();
    for (account, entry) in listed {
        let Some(exp) = entry.exp else { continue };
        let left = exp.saturating_sub(seen.now);
        let verb = if left > 0 { "expires" } else { "expired" };
        let fault = Fault::new(format!(
            "token {:?} of account {account:?} {verb} at {}",
            entry.id,
            format_time(exp)
        ));
        match ledgers
            .iter()
            .find(|token| token.entry.id == entry.id && token.issued)
        {
            Some(token) => {
                // By default, an apply renews a token in the last third of its life.
                if !token.previous && left < NOTICE_SECONDS.min(exp.saturating_sub(entry.iat) / 3) {
                    found.push(fault.remedy("Apply, which renews it within token_renew_before of its end, and hand out the new one."));
                }
            }
            None => {
                let has_successor = listed.iter().any(|(owner, other)| {
                    owner == account
                        && other.iat > entry.iat
                        && other.exp.is_none_or(|other| other > exp)
                });
                if (1..NOTICE_SECONDS).contains(&left) && !has_successor {
                    found.push(fault);
                }
            }
        }
    }
    Ok(found)
}
