//! What Terraform's state holds of these modules and of devops-stack-module-argocd.

use argocd_stack_contract::tokens::{TokenList, ledger};
use argocd_stack_terraform::state::{self, Instance};

use crate::calls::{Calls, Role};
use crate::live::Live;
use crate::prelude::*;

/// The old module's resources. Its bootstrap's key and `time_static.iat` stay where they are.
const OLD: [(Role, &str); 12] = [
    (Role::Bootstrap, "argocd_project.devops_stack_applications"),
    (Role::Bootstrap, "helm_release.argocd"),
    (Role::Bootstrap, "jwt_hashed_token.argocd"),
    (Role::Bootstrap, "null_resource.this"),
    (Role::Bootstrap, "random_uuid.jti"),
    (Role::Final, "argocd_application.this"),
    (Role::Final, "argocd_project.this"),
    (Role::Final, "jwt_hashed_token.tokens"),
    (Role::Final, "null_resource.dependencies"),
    (Role::Final, "null_resource.this"),
    (Role::Final, "random_uuid.jti"),
    (Role::Final, "time_static.iat"),
];

/// The name that a resource is moved to in order to be forgotten, if a module still declares it.
pub const FORGOTTEN: &str = "before_argocd_stack";

/// A state, and the calls that give its addresses their meaning.
pub struct State {
    pub calls: Calls,
    pub state: state::State,
}

impl State {
    pub fn instances(&self, role: Role, name: &str) -> impl Iterator<Item = &Instance> {
        let managed = self.state.managed();
        managed.filter(move |it| self.calls.locate(&it.resource) == Some((role, name)))
    }

    /// Whether each module has its release, the bootstrap remembers the credentials, and nothing of the old install is left.
    pub fn is_settled(&self, live: &Live) -> bool {
        let holds = |role, name| self.instances(role, name).next().is_some();
        let is_done = |role, name| self.calls.name(role).is_none() || holds(role, name);
        is_done(Role::Bootstrap, "helm_release.bootstrap")
            && is_done(Role::Bootstrap, "terraform_data.found")
            && is_done(Role::Final, "helm_release.handover")
            && self.to_forget(live).is_empty()
    }

    /// The resources to drop from the state without destroying them: the old module's, a release of
    /// the user's own that installed this Argo CD and nothing else, and what a failed apply left.
    pub fn to_forget(&self, live: &Live) -> Vec<String> {
        let instances = Vec::from_iter(self.state.managed());
        let resources = instances.chunk_by(|one, next| one.resource == next.resource);
        let old = resources.filter(|all| match self.calls.locate(&all[0].resource) {
            Some(place) => OLD.contains(&place),
            None if all[0].name == FORGOTTEN => true,
            None => {
                matches!(all, [only] if only.kind == "helm_release")
                    && all[0].attributes["name"] == INSTALL
                    && all[0].attributes["namespace"] == live.namespace
            }
        });
        old.map(|all| all[0].resource.clone()).collect()
    }

    /// The claims of the tokens that this module, or the old one, had issued, by account.
    pub fn tokens(&self, role: Role, live: &Live) -> Value {
        let ledger = ledger(&live.secret, role.owner()).unwrap_or_default();
        let accounts = TokenList::owners(&live.secret)
            .filter(|name| *name != "admin" && (*name == "pipeline") == (role == Role::Bootstrap));
        let claims = |account| match ledger.get(account).and_then(|tokens| tokens.first()) {
            // It is kept even if revoked, so that it stays revoked and no other is issued.
            Some(it) if it.generation.is_some() && it.entry.exp.is_none() => {
                Some(json!({"id": it.entry.id, "iat": it.entry.iat, "generation": it.generation}))
            }
            _ => self.old_token(role, account, live),
        };
        Value::from_iter(accounts.filter_map(|account| Some((account, claims(account)?))))
    }

    /// The token whose id the old module's state or chart values hold, if Argo CD still lists it.
    fn old_token(&self, role: Role, account: &str, live: &Live) -> Option<Value> {
        let list = TokenList::read(&live.secret, account).ok()?;
        let in_state = (self.instances(role, "random_uuid.jti"))
            .filter(|it| it.index_key.as_ref().is_none_or(|key| key == account))
            .map(|it| it.attributes["result"].clone());
        let in_values = [&live.application_values, &live.release_values].map(|values| {
            let text = values["configs"]["secret"]["extra"][&list.key].as_str();
            yaml(text.unwrap_or_default())[0]["id"].clone()
        });
        let listed = |id: Value| list.entries().find(|it| id == it.id && it.exp.is_none());
        let entry = in_state.chain(in_values).find_map(listed)?;
        Some(json!({"id": entry.id, "iat": entry.iat, "nbf": entry.iat}))
    }
}
