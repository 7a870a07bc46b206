//! Checks that a move between two blocks and one keeps what the bootstrap's inputs had set.

use argocd_stack_terraform::identity::release_value;
use argocd_stack_terraform::plan::{Action, Delta};

use crate::calls::Role;
use crate::hcl;
use crate::live::Live;
use crate::plan::{KEY_WRITER, Plan};
use crate::prelude::*;
use crate::tokens::{self, ROTATED_KEY};

const RENEWAL: &str = "module.tokens.time_rotating.renewal[\"pipeline\"]";

/// Fails with each input that has to be carried over. Returns a note on the move, if there is one.
pub fn check(plan: &Plan, live: &Live) -> Result<Option<String>> {
    let calls = plan.calls;
    let (Some((from, to)), Some(block)) = (calls.pending_move(), calls.name(Role::Bootstrap))
    else {
        return Ok(None);
    };
    let lost = projects(plan).into_iter().chain(credentials(plan));
    let carry = |(loss, input)| format!("It {loss}. Give module {block:?} {input}.");
    let faults = lost.map(carry).chain(tokens::faults(plan, live));
    let faults = Vec::from_iter(faults.chain(own_secrets(plan, block)));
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
    let mut lost = Vec::new();
    if changes(change(KEY_WRITER), &format!("/data/{SIGNING_KEY}")) {
        let rotation = change(ROTATED_KEY).and_then(|it| it.before["keepers"]["rotation"].as_str());
        let input = rotation.map_or(as_it_was("server_secretkey"), |text| {
            format!("server_secretkey_rotation = {}", hcl::quote(text))
        });
        lost.push(("replaces the signing key, which ends every token", input));
    }
    if changes(change(RENEWAL), "/rotation_minutes") {
        let loss = "changes when the pipeline's token is renewed";
        lost.push((loss, as_it_was("token_renew_before")));
    }
    if change("module.admin_password.time_static.changed").is_some_and(Delta::destroys) {
        let loss = "replaces the admin password";
        lost.push((loss, as_it_was("admin_password_hash")));
    }
    lost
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
