//! The tokens that an object lists.

use std::fmt;

use argocd_stack_cluster::Listing;
use argocd_stack_contract::application::AppProject;
use argocd_stack_contract::names::SECRET;
use argocd_stack_contract::object::Object;
use argocd_stack_contract::tokens::ledger;
use argocd_stack_token::{Entry, now};
use k8s_openapi::api::core::v1::Secret;

use crate::manifest::{Kind, Manifest};
use crate::owners::entry_record;

#[non_exhaustive]
pub struct Token {
    /// An account's name, or `proj:PROJECT:ROLE`.
    pub account: String,
    pub entry: Entry,
    /// Whether the next apply revokes it if the configuration has dropped it, or its role, since the backup.
    pub follows_configuration: bool,
}

impl Token {
    /// Those of `argocd-secret` or of a project that have not expired.
    pub(crate) fn all_in(object: &Manifest) -> Vec<Self> {
        let mut tokens = match object.kind {
            Kind::Secret if object.name() == SECRET => of_accounts(&object.typed()),
            Kind::AppProject => of_roles(&object.typed(), entry_record(object).is_some()),
            _ => Vec::new(),
        };
        tokens.retain(|token| token.entry.exp.is_none_or(|exp| exp > now()));
        tokens
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        self.account == other.account && self.entry.id == other.entry.id
    }
}

impl fmt::Display for Token {
    /// The names are escaped, because Argo CD's users can choose any.
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "token {:?} of {:?}", self.entry.id, self.account)
    }
}

fn of_accounts(secret: &Secret) -> Vec<Token> {
    let ledgers = ["bootstrap", "final"].map(|module| ledger(secret, module).unwrap_or_default());
    let token = |(account, entry): (String, Entry)| {
        let mut registered = ledgers.iter().filter_map(|it| it.get(&account)).flatten();
        Token {
            follows_configuration: registered.any(|it| it.entry.id == entry.id),
            account,
            entry,
        }
    };
    Vec::from_iter(Listing::of(secret, None).tokens.into_iter().map(token))
}

fn of_roles(project: &AppProject, follows_configuration: bool) -> Vec<Token> {
    let tokens = project.roles().iter().flat_map(|role| {
        project
            .tokens(&role.name)
            .into_iter()
            .map(move |entry| Token {
                account: format!("proj:{}:{}", project.name(), role.name),
                entry,
                follows_configuration,
            })
    });
    tokens.collect()
}
