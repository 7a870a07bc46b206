//! Where the secrets are kept, and what a change of the input `secrets_in_state` must leave as it is.

use argocd_stack_terraform::identity::release_value;
use argocd_stack_terraform::plan::{Action, Change};

use crate::blocks::Released;
use crate::calls::{Calls, Role};
use crate::live::Live;
use crate::plan::{Plan, TOKENS_RESOURCE};
use crate::prelude::*;
use crate::state::State;
use crate::tokens;

/// Each module's record of the mode, and its input in the default one.
const RECORD: &str = "module.secrets_mode.terraform_data.this";
const IN_STATE: &str = "in the state";
/// Part of each of the modules' refusals of a literal secret.
const REFUSAL: &str = "would put a secret in the state";

#[derive(Clone, Copy)]
pub struct Mode {
    /// The configuration's `secrets_in_state`.
    pub in_state: bool,
    /// Whether the state or the install has the other mode.
    pub changes: bool,
}

impl Mode {
    pub fn of(plan: &Plan, state: &State, live: &Live) -> Result<Self> {
        let refuse = |fault: &str| Err(AdoptError::UnsafePlan(vec![fault.into()]));
        let (mut planned, mut earlier) = (Vec::new(), Vec::new());
        for role in Role::ALL {
            let Some(record) = plan.change(role, RECORD).filter(|it| it.after.is_object()) else {
                continue;
            };
            planned.push(record.after["input"] == IN_STATE);
            earlier.extend(record.before["input"].as_str().map(|it| it == IN_STATE));
            let wanted = live.setting(&format!("argocd-tokens-{}", role.owner()), "wanted");
            earlier.push(yaml(wanted.unwrap_or_default())["inState"] != false);
        }
        let in_state = !planned.contains(&false);
        let changes = earlier.contains(&!in_state);
        if planned.contains(&!in_state) {
            return refuse("The two blocks differ in secrets_in_state. Give both the same value.");
        }
        if changes && state.calls.pending_move().is_some() {
            return refuse(
                "It moves the bootstrap and changes secrets_in_state. Set that input back, apply the move, and change it afterwards.",
            );
        }
        Ok(Self { in_state, changes })
    }

    /// What the plan would delete from the cluster only because the state is to hold no secret.
    pub fn released(self, plan: &Plan) -> Vec<Released> {
        let deleted = plan
            .secrets()
            .filter(|it| it.change.action() == Action::Delete);
        let released = deleted.filter(|_| self.changes && !self.in_state);
        Vec::from_iter(released.map(|it| Released {
            kind: it.kind.clone(),
            address: it.address.clone(),
        }))
    }

    /// How the plan ends a token or overwrites a secret, where the state has or gets no copy of them.
    pub fn faults(self, plan: &Plan, live: &Live) -> Vec<String> {
        if self.in_state && !self.changes {
            return Vec::new();
        }
        let rewritten = plan.secrets().filter_map(|it| {
            let keys = Some(rewritten_keys(it, live).join(", ")).filter(|it| !it.is_empty())?;
            let fix = match self.in_state {
                true => "Give the inputs the values that it holds",
                false => "Name that Secret with existingSecret",
            };
            let (address, name) = (&it.address, &it.change.after["metadata"][0]["name"]);
            Some(format!("{address}: It changes or removes {keys} in the Secret {name}. {fix}, and make other changes in a later apply."))
        });
        let mut faults = Vec::from_iter(rewritten.chain(tokens::faults(plan, live)));

        let release = plan.change(Role::Final, TOKENS_RESOURCE);
        let references = release.and_then(|it| release_value(&it.after, "/wanted/references"));
        for (key, reference) in references.iter().filter_map(Value::as_object).flatten() {
            if *reference == format!("${SECRET}:{key}") {
                faults.push(format!("It overwrites {key} in {SECRET} with a reference to itself. Copy that secret into a Secret of your own, and name that."));
            }
        }
        faults
    }

    pub fn notes(self, calls: &Calls) -> Vec<String> {
        if !self.changes {
            return Vec::new();
        }
        if self.in_state {
            return vec!["The apply brings the secrets into the state, and deletes the Secrets argocd-token-ACCOUNT. Their tokens stay valid: have whatever reads them use the outputs.".into()];
        }
        let mut steps = Vec::new();
        if let Some(module) = &calls.bootstrap {
            let replace = |name| format!("-replace='{module}.random_password.{name}'");
            let (redis, admin) = (replace("redis"), replace("admin"));
            steps.push(format!("give server_secretkey_rotation a new text, which ends every token, and apply with {redis} {admin}"));
        }
        steps.push("replace your own secrets where they were issued".into());
        steps.push("and delete terraform.tfstate.backup, saved plans and your backend's old versions of the state".into());
        vec![
            "The apply leaves every secret in the cluster. The outputs that held them become null, and each token is in the Secret argocd-token-ACCOUNT.".into(),
            format!("Rotate afterwards, since old states and their backups still hold the secrets. Once the files for one apply are deleted, {}.", steps.join("; ")),
        ]
    }
}

/// The keys whose values in the cluster this change replaces or removes, as far as the plan knows.
fn rewritten_keys<'a>(Change { kind, change, .. }: &'a Change, live: &'a Live) -> Vec<&'a str> {
    let after = &change.after["data"];
    if !matches!(change.action(), Action::Create | Action::Update) {
        return Vec::new();
    }
    if kind.ends_with("_data") {
        let differs =
            |(key, text): &(&str, &str)| after[key].as_str().is_some_and(|it| it != *text);
        return live.secret.texts().filter(differs).map(|it| it.0).collect();
    }
    let before = change.before["data"].as_object().into_iter().flatten();
    let differing = before.filter(|(key, value)| after[key] != **value);
    differing.map(|(key, _)| key.as_str()).collect()
}

/// Adds to the modules' refusal of literal secrets how to name those that the cluster already has.
pub fn explain(error: AdoptError, live: &Live) -> AdoptError {
    let words = |text: String| Vec::from_iter(text.split_whitespace()).join(" ");
    let source = match error {
        AdoptError::Plan(source) if words(source.to_string()).contains(REFUSAL) => source,
        other => return other,
    };
    let is_entry = |it: &&_| !Object::label(*it, "argocd.argoproj.io/secret-type").is_empty();
    let names = Vec::from_iter(live.secrets.iter().filter(is_entry).map(Object::name));
    let names = Some(names.join(", ")).filter(|it| !it.is_empty());
    let names = names.map_or(String::new(), |names| format!(" ({names})"));
    let advice = format!(
        "the inputs still give secrets, so the plan failed, and the files and the cluster are unchanged. Name what is already in the cluster, which replaces no pod, and run adopt again:
- A repository, its credentials or a cluster: {{ existingSecret = \"NAME\" }}, with its Secret's present name{names}.
- A plugin variable: {{ name = \"VARIABLE\", valueFrom = {{ secretKeyRef = {{ name = \"argocd-helmfile-cmp\", key = \"VARIABLE\" }} }} }}. The age key is the variable SOPS_AGE_KEY, and comes first.
- oidc.clientSecret = \"$oidc.default.clientSecret\", which leaves oidc.config as it is.
- server_secretkey, admin_password_hash and pipeline_token: leave them out. The running ones stay"
    );
    AdoptError::LiteralSecrets(advice, source)
}
