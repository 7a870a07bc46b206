use std::str::FromStr;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use serde::{Deserialize, Serialize};

use crate::{InputError, Lifetime, ProjectRole, SigningKey};

pub(crate) const ISSUER: &str = "argocd";
const HEADER: &str = r#"{"alg":"HS256","typ":"JWT"}"#;

/// A name that can stand in both `accounts.NAME` of `argocd-cm` and a token's subject.
#[derive(Clone, Debug, PartialEq, Eq, derive_more::Display)]
pub struct AccountName(String);

impl AccountName {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for AccountName {
    type Err = InputError;

    fn from_str(name: &str) -> Result<Self, InputError> {
        let allowed = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
        if name.is_empty() || !name.chars().all(allowed) {
            return Err(InputError::AccountName(name.into()));
        }
        Ok(Self(name.into()))
    }
}

/// What a token says. The fields are sorted as HCL's `jsonencode` sorts them, so Terraform and
/// this crate write the same token. There is no `nbf`: a server whose clock runs behind would
/// refuse a new token.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Claims {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exp: Option<i64>,
    pub iat: i64,
    pub iss: String,
    pub jti: String,
    pub sub: String,
}

/// One item of an account's or a role's token list. Argo CD refuses an unlisted token.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Entry {
    pub id: String,
    pub iat: i64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exp: Option<i64>,
}

impl Claims {
    /// The claims of a new API token, with a random id.
    pub fn new(account: &AccountName, issued_at: i64, lifetime: Option<Lifetime>) -> Self {
        Self::of_subject(format!("{account}:apiKey"), issued_at, lifetime)
    }

    /// The claims of a new token of a project's role, with a random id.
    pub fn of_role(role: &ProjectRole, issued_at: i64, lifetime: Option<Lifetime>) -> Self {
        Self::of_subject(role.to_string(), issued_at, lifetime)
    }

    fn of_subject(sub: String, issued_at: i64, lifetime: Option<Lifetime>) -> Self {
        let id = uuid::Builder::from_random_bytes(rand::random()).into_uuid();
        Self {
            exp: lifetime.map(|lifetime| issued_at.saturating_add(lifetime.seconds())),
            iat: issued_at,
            iss: ISSUER.into(),
            jti: id.to_string(),
            sub,
        }
    }

    /// The JWT that carries these claims.
    pub fn sign(&self, key: &SigningKey) -> String {
        let payload = serde_json::to_vec(self).expect("strings and integers are valid JSON");
        let parts = [HEADER.as_bytes(), &payload].map(|part| BASE64_URL_SAFE_NO_PAD.encode(part));
        let message = parts.join(".");
        format!("{message}.{}", key.sign(message.as_bytes()))
    }

    pub fn entry(&self) -> Entry {
        Entry {
            id: self.jti.clone(),
            iat: self.iat,
            exp: self.exp,
        }
    }

    /// The subject up to its first colon.
    pub fn account(&self) -> &str {
        self.sub.split(':').next().unwrap_or_default()
    }

    /// Whether this is a login session, which Argo CD looks up in no token list.
    pub fn is_session(&self) -> bool {
        self.sub.split(':').nth(1) == Some("login")
    }

    /// Whether this belongs to an AppProject's role, and so to no account.
    pub fn is_project_token(&self) -> bool {
        self.project_and_role().is_some()
    }

    /// The names in the subject of a project's token.
    pub fn project_and_role(&self) -> Option<(&str, &str)> {
        let names = self.sub.strip_prefix("proj:")?.split_once(':');
        names.filter(|(_, role)| !role.contains(':'))
    }
}
