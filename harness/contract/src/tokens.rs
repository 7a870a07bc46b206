//! The token lists in `argocd-secret`, and the modules' ledgers beside them.

use std::collections::BTreeMap;

use argocd_stack_token::Entry;
use k8s_openapi::api::core::v1::Secret;
use serde::Deserialize;
use serde_json::Value;

use crate::object::Data;

/// A token that a module has put on an account's list.
#[derive(Deserialize)]
pub struct Registered {
    #[serde(flatten)]
    pub entry: Entry,
    /// It is set if the module issued the token itself, and so renews it.
    pub generation: Option<String>,
    /// Whether the module has issued its successor, and lets it run out.
    #[serde(skip)]
    pub is_renewed: bool,
}

/// What the module `bootstrap` or `final` has registered, by account.
/// An error is the key of a ledger that cannot be parsed.
pub fn ledger(secret: &Secret, module: &str) -> Result<BTreeMap<String, Vec<Registered>>, String> {
    let key = format!("argocd-stack.tokens.{module}");
    let json = secret.bytes(&key).unwrap_or(b"{}");
    let mut ledger: BTreeMap<_, Vec<Registered>> = serde_json::from_slice(json).map_err(|_| key)?;
    for tokens in ledger.values_mut() {
        let issued_at = |token: &Registered| token.generation.as_ref().map(|_| token.entry.iat);
        let newest = tokens.iter().filter_map(issued_at).max();
        for token in tokens {
            token.is_renewed = token.generation.is_some() && Some(token.entry.iat) < newest;
        }
    }
    Ok(ledger)
}

/// An account's token list. Items stay JSON, so fields unknown here are written back.
pub struct TokenList {
    pub key: String,
    items: Vec<(Entry, Value)>,
}

impl TokenList {
    /// An error is the key of a list that cannot be parsed.
    pub fn read(secret: &Secret, account: &str) -> Result<Self, String> {
        let key = match account {
            "admin" => "admin.tokens".into(),
            _ => format!("accounts.{account}.tokens"),
        };
        match parse(secret.bytes(&key).unwrap_or_default()) {
            Some(items) => Ok(Self { key, items }),
            None => Err(key),
        }
    }

    /// The accounts that have a list, whether or not `argocd-cm` still defines them.
    pub fn owners(secret: &Secret) -> impl Iterator<Item = &str> {
        let keys = secret.data.iter().flat_map(|data| data.keys());
        keys.filter_map(|key| match key.split('.').collect::<Vec<_>>()[..] {
            ["admin", "tokens"] => Some("admin"),
            ["accounts", name, "tokens"] if name != "admin" => Some(name),
            _ => None,
        })
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.items.iter().map(|(entry, _)| entry)
    }

    pub fn contains(&self, id: &str) -> bool {
        self.entries().any(|entry| entry.id == id)
    }

    pub fn add(&mut self, entry: Entry) {
        let item = serde_json::json!(entry);
        self.items.push((entry, item));
    }

    pub fn remove(&mut self, id: &str) {
        self.items.retain(|(entry, _)| entry.id != id);
    }

    pub fn to_json(&self) -> String {
        Value::from_iter(self.items.iter().map(|(_, item)| item.clone())).to_string()
    }
}

/// Argo CD writes `null` for a list that it has emptied, and reads a zero `exp` as no expiry.
fn parse(json: &[u8]) -> Option<Vec<(Entry, Value)>> {
    if json.trim_ascii().is_empty() {
        return Some(Vec::new());
    }
    let items: Option<Vec<Value>> = serde_json::from_slice(json).ok()?;
    let with_entry = |item: Value| {
        let mut entry: Entry = serde_json::from_value(item.as_object()?.clone().into()).ok()?;
        entry.exp = entry.exp.filter(|&exp| exp != 0);
        Some((entry, item))
    };
    items.into_iter().flatten().map(with_entry).collect()
}
