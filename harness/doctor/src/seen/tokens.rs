//! The token lists, and Argo CD's verdict on each token that the caller holds.

use argocd_stack_token::{Claims, Rejection};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use futures::future::join_all;
use serde_json::Value;

use super::{Seen, Sight};
use crate::api::Api;
use crate::json::Json;
use argocd_stack_cluster::Error;
use argocd_stack_cluster::Listing;
use argocd_stack_cluster::Registry;

#[derive(Default)]
pub(crate) struct Tokens {
    pub listing: Listing,
    /// A setting that makes Argo CD refuse every local account.
    pub broken_setting: Option<Error>,
    pub held: Vec<Held>,
}

/// A token in the state, or one that the caller gave.
pub(crate) struct Held {
    pub origin: String,
    pub id: String,
    pub verdict: Result<Claims, Error>,
}

pub(super) async fn read(
    api: &Sight<Api>,
    seen: &Seen,
    given: &[(String, String)],
) -> Sight<Tokens> {
    if seen.secret("argocd-secret")?.is_none() || seen.config_map("argocd-cm")?.is_none() {
        return Ok(Tokens::default());
    }
    let registry = Registry::new(&api.as_ref()?.0);
    let listing = registry.list(None).await?;
    let admin = "admin".parse().expect("a valid name");
    let broken_setting = registry.check_mint(&admin).await.err();
    let broken_setting = broken_setting.filter(|error| matches!(error, Error::BrokenSetting(_)));

    let state = seen.directory.iter().flat_map(|directory| &directory.state);
    let mut candidates: Vec<_> = state.flat_map(|state| state.possible_tokens()).collect();
    candidates.extend(
        given
            .iter()
            .map(|(origin, token)| (origin.clone(), token.trim())),
    );
    let verdicts = candidates.into_iter().map(async |(origin, token)| {
        let id = id_of(token)?;
        let verdict = registry.verify(token).await;
        // A token of another Argo CD has neither this key's signature nor a place on its lists.
        let is_foreign = matches!(verdict, Err(Error::Rejected(Rejection::Signature)))
            && !listing.tokens.iter().any(|(_, entry)| entry.id == id);
        (!is_foreign).then_some(Held {
            origin,
            id,
            verdict,
        })
    });
    let held = join_all(verdicts).await.into_iter().flatten().collect();
    Ok(Tokens {
        listing,
        broken_setting,
        held,
    })
}

/// The id of an account's API token. Other text, sessions and projects' tokens have none.
fn id_of(token: &str) -> Option<String> {
    let payload = BASE64_URL_SAFE_NO_PAD
        .decode(token.split('.').nth(1)?)
        .ok()?;
    let claims: Value = serde_json::from_slice(&payload).ok()?;
    let is_api_token = !claims["sub"]
        .text()
        .trim_end_matches(":apiKey")
        .contains(':');
    (claims["iss"] == "argocd" && is_api_token).then(|| claims["jti"].text().into())
}
