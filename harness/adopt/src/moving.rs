//! Checks that a move between two blocks and one keeps what the bootstrap's inputs had set.

use argocd_stack_contract::tokens::ledger;
use argocd_stack_terraform::identity::release_value;
use argocd_stack_terraform::plan::{Action, Delta};

use crate::calls::Role;
use crate::files::Files;
use crate::live::Live;
use crate::plan::Plan;
use crate::prelude::*;
use crate::{edit, hcl};

const ISSUED: &str = "module.tokens.time_static.issued[\"pipeline\"]";
const RENEWAL: &str = "module.tokens.time_rotating.renewal[\"pipeline\"]";
const TOKEN_LISTS: &str = "module.token_lists.kubernetes_secret_v1_data.this";
const ROTATED_KEY: &str = "random_password.rotated_server_secretkey[0]";

/// Fails with each input that has to be carried over. Returns a note on the move, if there is one.
pub fn check(files: &Files, plan: &Plan, live: &Live) -> Result<Option<String>> {
    let calls = plan.calls;
    let (Some((from, to)), Some(block)) = (calls.pending_move(), calls.name(Role::Bootstrap))
    else {
        return Ok(None);
    };
    let mut lost = Vec::from_iter(projects(plan).into_iter().chain(credentials(plan)));
    lost.extend(supplied_tokens(files, block, plan, live)?);
    let carry = |(loss, input)| format!("It {loss}. Give module {block:?} {input}.");
    let faults = Vec::from_iter(lost.into_iter().map(carry).chain(own_secrets(plan, block)));
    match faults.is_empty() {
        true => Ok(Some(format!("The apply moves {from} to {to}."))),
        false => Err(AdoptError::UnsafePlan(faults)),
    }
}

/// What the plan does, and the input that prevents it.
type Loss = (&'static str, String);

fn as_it_was(input: &str) -> String {
    format!("{input} as the bootstrap had it")
}

/// Whether the plan changes this attribute of an existing resource. An unknown value counts.
fn changes(change: Option<&Delta>, pointer: &str) -> bool {
    change.is_some_and(|it| {
        !it.before.is_null() && it.before.pointer(pointer) != it.after.pointer(pointer)
    })
}

fn projects(plan: &Plan) -> Option<Loss> {
    let release = plan.change(Role::Bootstrap, "helm_release.projects[0]")?;
    let before = release_value(&release.before, "/projects")?;
    let after = release_value(&release.after, "/projects").unwrap_or_default();
    let mut projects = before.as_object()?.iter();
    let input = format!("argocd_projects = {}", hcl::render(&before, 1));
    (projects.any(|(name, project)| after[name] != *project))
        .then_some(("deletes or changes AppProjects", input))
}

fn credentials(plan: &Plan) -> Vec<Loss> {
    let change = |name| plan.change(Role::Bootstrap, name);
    let (issued, mut lost) = (change(ISSUED), Vec::new());
    let key = change("kubernetes_secret_v1_data.argocd");
    if changes(key, &format!("/data/{SIGNING_KEY}")) {
        let rotation = change(ROTATED_KEY).and_then(|it| it.before["keepers"]["rotation"].as_str());
        let input = rotation.map_or(as_it_was("server_secretkey"), |text| {
            format!("server_secretkey_rotation = {}", hcl::quote(text))
        });
        lost.push(("replaces the signing key, which ends every token", input));
    } else if changes(issued, "/triggers/generation") {
        lost.push(("revokes the pipeline's token", as_it_was("token_rotation")));
    }
    let mut tokens = plan.plan.managed().filter(|it| {
        it.name == "issued"
            && it.change.after.is_object()
            && plan.calls.locate(&it.address).is_some()
    });
    if tokens.any(|it| changes(Some(&it.change), "/triggers/lifetime")) {
        let input = as_it_was("token_lifetime")
            + ". One block has one lifetime for the pipeline and for extra_accounts, so if these differ, first make them equal with two blocks";
        lost.push(("replaces tokens", input));
    } else if changes(change(RENEWAL), "/rotation_minutes") {
        let loss = "changes when the pipeline's token is renewed";
        lost.push((loss, as_it_was("token_renew_before")));
    }
    if change("module.admin_password.time_static.changed").is_some_and(Delta::destroys) {
        let loss = "replaces the admin password";
        lost.push((loss, as_it_was("admin_password_hash")));
    }
    lost
}

/// The plan does not show the next token lists, only that they change. The bootstrap's ledger in
/// argocd-secret tells which inputs filled them.
fn supplied_tokens(files: &Files, block: &str, plan: &Plan, live: &Live) -> Result<Vec<Loss>> {
    let change = |name| plan.change(Role::Bootstrap, name);
    if !changes(change(TOKEN_LISTS), "/data/argocd-stack.tokens.bootstrap") {
        return Ok(Vec::new());
    }
    let ledger = ledger(&live.secret, "bootstrap").unwrap_or_default();
    let pipeline = ledger.get("pipeline").and_then(|tokens| tokens.first());
    let has_own = pipeline.is_some_and(|it| it.generation.is_none());
    let supplied = ledger
        .values()
        .flatten()
        .filter(|it| it.generation.is_none());
    let has_registered = supplied.count() > has_own.into();

    let (mut unset, mut given) = (Vec::new(), Vec::new());
    for (input, was_given) in [
        ("pipeline_token", has_own),
        ("registered_tokens", has_registered),
    ] {
        let list = match edit::argument(files, block, input)? {
            None => &mut unset,
            Some(_) => &mut given,
        };
        list.extend(was_given.then(|| ("revokes tokens", as_it_was(input))));
    }
    // A new token for the pipeline explains the change. Without one, a given input must differ.
    let is_reissued = change(ISSUED).is_some_and(Delta::destroys);
    Ok(match unset.is_empty() && !is_reissued {
        true => given,
        false => unset,
    })
}

/// The Secrets that the bootstrap made from its own `helm_values`, which one block does not have.
fn own_secrets(plan: &Plan, block: &str) -> Vec<String> {
    let deleted = plan.plan.managed().filter(|it| {
        let place = plan.calls.locate(&it.address);
        matches!(place, Some((Role::Bootstrap, rest)) if rest.starts_with("module.secrets."))
            && it.change.action() == Action::Delete
    });
    Vec::from_iter(deleted.map(|it| {
        let name = &it.change.before["metadata"][0]["name"];
        let address = it.previous_address.as_ref().unwrap_or(&it.address);
        format!("It deletes the Secret {name}, which the bootstrap's helm_values made. Add those values to module {block:?}, and run `state rm '{address}'`, so that adopt imports it there.")
    }))
}
