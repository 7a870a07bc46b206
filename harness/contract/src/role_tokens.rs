//! The token lists of an AppProject's roles.
//!
//! Each role has a list in the spec and one in the status. Argo CD checks a token against the status
//! alone. It joins the two whenever its server starts or changes the project, so a token is revoked
//! only once it has left both.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use argocd_stack_token::{Claims, Entry};
use serde_json::{Value, json};

use crate::application::{AppProject, Role};

impl AppProject {
    pub fn roles(&self) -> &[Role] {
        self.spec.roles.as_deref().unwrap_or_default()
    }

    /// The names of its roles, and of removed ones whose lists are still in the status.
    pub fn token_owners(&self) -> BTreeSet<&str> {
        let in_status = self.status.jwt_tokens_by_role.keys();
        let names = self.roles().iter().map(|role| &role.name).chain(in_status);
        names.map(String::as_str).collect()
    }

    /// A role's two lists as Argo CD joins them: each id once, and the newest first.
    pub fn tokens(&self, role: &str) -> Vec<Entry> {
        let in_spec = self.roles().iter().filter(|it| it.name == role);
        let all = (self.in_status(role)).chain(in_spec.flat_map(|it| &it.jwt_tokens));
        let by_id = BTreeMap::from_iter(all.map(normalised).map(|it| (it.id.clone(), it)));
        let mut tokens = Vec::from_iter(by_id.into_values());
        tokens.sort_by_key(|entry| Reverse(entry.iat));
        tokens
    }

    /// Whether Argo CD finds this token. An entry with the same id or the same time of issue will do.
    pub fn accepts(&self, role: &str, claims: &Claims) -> bool {
        let has_id = |entry: &Entry| !entry.id.is_empty() && entry.id == claims.jti;
        (self.in_status(role)).any(|entry| has_id(entry) || entry.iat == claims.iat)
    }

    /// The merge patch that makes these tokens both lists of the role.
    pub fn patch_with_tokens(&self, role: &str, tokens: &[Entry]) -> Value {
        let list = (!tokens.is_empty()).then(|| json!({ "items": tokens }));
        let mut patch = json!({ "status": { "jwtTokensByRole": { role: list } } });
        let mut roles = self.roles().to_vec();
        for own in roles.iter_mut().filter(|it| it.name == role) {
            own.jwt_tokens = tokens.into();
        }
        if roles != self.roles() {
            patch["spec"] = json!({ "roles": roles });
        }
        patch
    }

    fn in_status(&self, role: &str) -> impl Iterator<Item = &Entry> {
        let list = self.status.jwt_tokens_by_role.get(role);
        list.into_iter().flat_map(|list| &list.items)
    }
}

/// Argo CD names an entry without an id after its time of issue, and reads a zero `exp` as no expiry.
fn normalised(entry: &Entry) -> Entry {
    Entry {
        id: match entry.id.as_str() {
            "" => entry.iat.to_string(),
            id => id.into(),
        },
        iat: entry.iat,
        exp: entry.exp.filter(|&exp| exp != 0),
    }
}
