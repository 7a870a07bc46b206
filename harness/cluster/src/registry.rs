//! The token lists in `argocd-secret`, which Argo CD, Terraform and other pipelines write too.

use argocd_stack_contract::names::{SECRET, SETTINGS, TOKENS};
use argocd_stack_contract::tokens::{TokenList, ledger};
use argocd_stack_contract::wanted::Wanted;
use argocd_stack_token::{AccountName, Claims, Entry, Lifetime, SigningKey, now};
use k8s_openapi::ByteString;
use k8s_openapi::api::core::v1::{ConfigMap, Secret};
use serde_json::json;

use crate::account::{self, signing_key, token_list};
use crate::cluster::Cluster;
use crate::error::{Error, Result};
use crate::roles::RoleRegistry;
use crate::target::Target;

/// Mints, lists, checks and revokes the accounts' tokens of one Argo CD. It checks those of
/// projects' roles too.
#[derive(Clone)]
pub struct Registry(Target);

/// A token that Argo CD now accepts.
pub struct Minted {
    pub token: String,
    pub entry: Entry,
}

/// What `argocd-secret` lists.
#[derive(Debug, Default)]
pub struct Listing {
    /// Each token with its account's name.
    pub tokens: Vec<(String, Entry)>,
    /// One error for each list that could not be read.
    pub broken: Vec<Error>,
}

impl Listing {
    /// The tokens of one account, or of all.
    pub fn of(secret: &Secret, account: Option<&AccountName>) -> Self {
        let mut listing = Self::default();
        let wanted = |owner: &&str| account.is_none_or(|name| name.as_str() == *owner);
        for owner in TokenList::owners(secret).filter(wanted) {
            match token_list(secret, owner) {
                Ok(list) => listing
                    .tokens
                    .extend(list.entries().map(|entry| (owner.into(), entry.clone()))),
                Err(error) => listing.broken.push(error),
            }
        }
        listing
    }
}

impl Registry {
    pub fn new(cluster: &Cluster) -> Self {
        Self(Target::without_directory(cluster))
    }

    /// Fails as `mint` would for this account, but writes nothing.
    pub async fn check_mint(&self, account: &AccountName) -> Result<()> {
        let (secret, settings) = (self.secret().await?, self.settings().await?);
        prepare_mint(&settings, &secret, &Claims::new(account, now(), None)).map(drop)
    }

    /// Signs a token with the cluster's key and adds it to the account's list.
    pub async fn mint(&self, account: &AccountName, lifetime: Option<Lifetime>) -> Result<Minted> {
        let settings = self.settings().await?;
        // Each attempt signs anew, so that the key is the one in force when the write lands.
        self.update(|secret| {
            let claims = Claims::new(account, now(), lifetime);
            let (key, mut list) = prepare_mint(&settings, secret, &claims)?;
            let (token, entry) = (claims.sign(&key), claims.entry());
            list.add(entry.clone());
            Ok((list, Minted { token, entry }))
        })
        .await
    }

    /// The tokens of one account, or of all.
    pub async fn list(&self, account: Option<&AccountName>) -> Result<Listing> {
        Ok(Listing::of(&self.secret().await?, account))
    }

    /// The one account that lists `id`. Ids given through Argo CD's API need not be unique.
    pub async fn owner(&self, id: &str, account: Option<&AccountName>) -> Result<String> {
        let Listing { tokens, mut broken } = self.list(account).await?;
        let matching = tokens.into_iter().filter(|(_, entry)| entry.id == id);
        let mut accounts: Vec<String> = matching.map(|(account, _)| account).collect();
        accounts.dedup();
        let id = id.to_owned();
        match accounts.len() {
            0 => Err(broken.pop().unwrap_or(Error::UnknownToken(id))),
            1 => Ok(accounts.remove(0)),
            _ => Err(Error::AmbiguousToken { id, accounts }),
        }
    }

    /// Takes `id` off the account's list. It is no failure if another writer did so first.
    pub async fn revoke(&self, account: &str, id: &str) -> Result<()> {
        self.update(|secret| {
            let mut list = token_list(secret, account)?;
            list.remove(id);
            Ok((list, ()))
        })
        .await
    }

    /// The Secret in which a module hands out this token, if `secrets_in_state` is false.
    pub async fn token_secret(&self, account: &str, id: &str) -> Result<Option<String>> {
        let secret = self.secret().await?;
        for (module, release) in ["bootstrap", "final"].into_iter().zip(TOKENS) {
            let tokens = ledger(&secret, module).unwrap_or_default().remove(account);
            let mut issued = tokens.iter().flatten().filter(|it| it.generation.is_some());
            if issued.any(|it| it.entry.id == id && !it.is_renewed) {
                let input = self.0.cluster().get(release).await?;
                let wanted = input.as_ref().and_then(Wanted::read);
                let name = wanted.and_then(|mut it| Some(it.accounts.remove(account)?.secret));
                return Ok(name.filter(|it| !it.is_empty()));
            }
        }
        Ok(None)
    }

    /// Makes Argo CD's checks of a token, except for logouts, which only its Redis records.
    pub async fn verify(&self, token: &str) -> Result<Claims> {
        let secret = self.secret().await?;
        let claims = argocd_stack_token::verify(token, &signing_key(&secret)?, now())?;
        if let Some((project, role)) = claims.project_and_role() {
            let roles = RoleRegistry::new(self.0.cluster());
            return roles
                .check(project, role, &claims)
                .await
                .map(|()| claims.clone());
        }
        account::verify(&self.settings().await?, &secret, token)
    }

    /// Writes one list, provided that nobody wrote the Secret since it was read; else starts over.
    async fn update<T>(&self, edit: impl Fn(&Secret) -> Result<(TokenList, T)>) -> Result<T> {
        let written = self.0.update(
            || self.secret(),
            |secret| {
                let (list, outcome) = edit(secret)?;
                let data = json!({ &list.key: ByteString(list.to_json().into()) });
                Ok((json!({ "data": data }), outcome))
            },
        );
        written.await?.ok_or(Error::Contended)
    }

    async fn secret(&self) -> Result<Secret> {
        self.0.cluster().require(SECRET).await
    }

    async fn settings(&self) -> Result<ConfigMap> {
        self.0.cluster().require(SETTINGS).await
    }
}

fn prepare_mint(
    settings: &ConfigMap,
    secret: &Secret,
    claims: &Claims,
) -> Result<(SigningKey, TokenList)> {
    account::check(settings, secret, claims)?;
    Ok((signing_key(secret)?, token_list(secret, claims.account())?))
}
