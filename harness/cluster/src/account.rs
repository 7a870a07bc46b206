//! How Argo CD judges its local accounts and their tokens, given `argocd-cm` and `argocd-secret`.

use std::collections::BTreeMap;

use argocd_stack_contract::{names::SIGNING_KEY, object::Data, tokens::TokenList};
use argocd_stack_token::{Claims, SigningKey, now};
use k8s_openapi::api::core::v1::{ConfigMap, Secret};
use k8s_openapi::jiff::Timestamp;

use crate::error::{Error, Result};

/// A local account, as Argo CD reads it from `argocd-cm` and `argocd-secret`.
#[derive(Default)]
struct Account<'a> {
    disabled: bool,
    capabilities: Vec<&'a str>,
    password_changed_at: Option<i64>,
}

/// Makes Argo CD's checks of a token, except for logouts, which only its Redis records.
pub fn verify(settings: &ConfigMap, secret: &Secret, token: &str) -> Result<Claims> {
    let claims = argocd_stack_token::verify(token, &signing_key(secret)?, now())?;
    if claims.is_project_token() {
        return Err(Error::ProjectToken(claims.sub));
    }
    check(settings, secret, &claims)?;
    if !claims.is_session() && !token_list(secret, claims.account())?.contains(&claims.jti) {
        return Err(Error::NotListed {
            account: claims.account().into(),
            id: claims.jti,
        });
    }
    Ok(claims)
}

/// The setting that makes Argo CD refuse every local account, if there is one.
pub fn broken_setting(settings: &ConfigMap, secret: &Secret) -> Option<Error> {
    read_accounts(settings, secret).err()
}

/// Makes Argo CD's checks of the account that `claims` name, apart from its token list.
pub(crate) fn check(settings: &ConfigMap, secret: &Secret, claims: &Claims) -> Result<()> {
    let accounts = read_accounts(settings, secret)?;
    let name = claims.account().to_owned();
    let Some(account) = accounts.get(claims.account()) else {
        let known = accounts.keys().map(|&name| name.into()).collect();
        return Err(Error::UnknownAccount { name, known });
    };
    if account.disabled {
        return Err(Error::AccountDisabled(name));
    }
    let capability = if claims.is_session() {
        "login"
    } else {
        "apiKey"
    };
    if !account.capabilities.contains(&capability) {
        return Err(Error::MissingCapability {
            account: name,
            capability,
        });
    }
    match account.password_changed_at {
        Some(changed_at) if claims.iat < changed_at => Err(Error::IssuedBeforePasswordChange {
            account: name,
            changed_at,
        }),
        _ => Ok(()),
    }
}

fn read_accounts<'a>(
    settings: &'a ConfigMap,
    secret: &Secret,
) -> Result<BTreeMap<&'a str, Account<'a>>> {
    let admin = Account {
        disabled: false,
        capabilities: vec!["login"],
        password_changed_at: secret.text("admin.passwordMtime").and_then(parse_time),
    };
    let mut accounts = BTreeMap::from([("admin", admin)]);
    for (key, value) in settings.texts() {
        match key.split('.').collect::<Vec<_>>()[..] {
            ["accounts", name] => {
                let account = accounts.entry(name).or_default();
                account.capabilities.extend(value.split(',').map(str::trim));
            }
            ["accounts", name, "enabled"] => {
                let broken = || Error::BrokenSetting(format!("{key} in argocd-cm"));
                accounts.entry(name).or_default().disabled =
                    !parse_bool(value).ok_or_else(broken)?;
            }
            // `accounts.admin.enabled` outranks this one.
            ["admin", "enabled"] if settings.text("accounts.admin.enabled").is_none() => {
                accounts.entry("admin").or_default().disabled = parse_bool(value) == Some(false);
            }
            _ => {}
        }
    }
    for (name, account) in accounts.iter_mut().filter(|(name, _)| **name != "admin") {
        let key = format!("accounts.{name}.passwordMtime");
        if let Some(time) = secret.text(&key) {
            let broken = || Error::BrokenSetting(format!("{key} in argocd-secret"));
            account.password_changed_at = Some(parse_time(time).ok_or_else(broken)?);
        }
    }
    if TokenList::read(secret, "admin").is_err() {
        return Err(Error::BrokenSetting("admin.tokens in argocd-secret".into()));
    }
    Ok(accounts)
}

pub fn signing_key(secret: &Secret) -> Result<SigningKey> {
    let bytes = secret.bytes(SIGNING_KEY).unwrap_or_default();
    SigningKey::new(bytes).map_err(|_| Error::NoSigningKey)
}

pub(crate) fn token_list(secret: &Secret, account: &str) -> Result<TokenList> {
    TokenList::read(secret, account).map_err(Error::BrokenList)
}

/// The spellings of Go's `strconv.ParseBool`.
fn parse_bool(text: &str) -> Option<bool> {
    match text {
        "1" | "t" | "T" | "true" | "True" | "TRUE" => Some(true),
        "0" | "f" | "F" | "false" | "False" | "FALSE" => Some(false),
        _ => None,
    }
}

fn parse_time(text: &str) -> Option<i64> {
    Some(text.parse::<Timestamp>().ok()?.as_second())
}
