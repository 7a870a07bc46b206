//! The files that serve for one apply: `import`, `moved` and `removed` blocks, and the input `adopt`.

use argocd_stack_terraform::modules::without_keys;

use crate::calls::Role;
use crate::files::Files;
use crate::live::Live;
use crate::plan::{Import, PROBE, SECRET_RESOURCE};
use crate::prelude::*;
use crate::state::State;
use crate::values::merge;
use crate::{edit, hcl};

/// The import of argocd-secret, if the state lacks it and its address is known without a plan.
/// With it, even the first plan reads the cluster, and knows the key for an `argocd` provider.
pub fn first_import(state: &State, live: &Live) -> Option<Import> {
    let is_missing = state.instances(Role::Bootstrap, SECRET_RESOURCE).count() == 0;
    let bootstrap = state.calls.bootstrap.as_ref().filter(|_| is_missing)?;
    Some(Import {
        to: format!("{bootstrap}.{SECRET_RESOURCE}"),
        id: format!("{}/{SECRET}", live.namespace),
    })
}

/// A data source for argocd-secret, since the final module alone reads nothing before its first
/// apply. There is none if the module has `providers`, as the default one may then not be its own.
pub fn probe(files: &Files, state: &State, live: &Live) -> Result<Option<String>> {
    let (calls, namespace) = (&state.calls, &live.namespace);
    let (Some(call), None) = (calls.name(Role::Final), calls.name(Role::Bootstrap)) else {
        return Ok(None);
    };
    Ok(edit::argument(files, call, "providers")?.is_none().then(|| format!(
        "data \"kubernetes_secret_v1\" {PROBE:?} {{\n  metadata {{\n    name      = {SECRET:?}\n    namespace = {namespace:?}\n  }}\n}}\n"
    )))
}

/// Writes all the files. Without `with_tokens`, they hold only names that the configuration has too.
pub fn write(
    files: &mut Files,
    state: &State,
    live: &Live,
    imports: &[Import],
    with_tokens: bool,
) -> Result<()> {
    let calls = &state.calls;
    let moved = |(from, to)| format!("moved {{\n  from = {from}\n  to   = {to}\n}}\n");
    files.write_temporary(
        "adopt-moved.tf",
        Vec::from_iter(calls.pending_move().map(moved)),
    )?;

    // A state that holds the whole install needs only that move.
    let takes_over = !state.is_settled(live) || !imports.is_empty();
    let overrides = (calls.blocks.iter().filter(|_| takes_over)).map(|(_, name)| {
        let mut tokens = json!({});
        for role in [Role::Bootstrap, Role::Final] {
            if with_tokens && calls.name(role) == Some(name) {
                merge(&mut tokens, &state.tokens(role, live));
            }
        }
        let adopt = hcl::render(&json!({ "tokens": tokens }), 1);
        format!("module {name:?} {{\n  adopt = {adopt}\n}}\n")
    });
    files.write_temporary("adopt_override.tf", overrides.collect())?;
    let import =
        |Import { to, id }: &Import| format!("import {{\n  to = {to}\n  id = {id:?}\n}}\n");
    files.write_temporary("adopt-imports.tf", imports.iter().map(import).collect())?;

    // Terraform destroys unless it is told `destroy = false`, which OpenTofu 1.9 rejects. OpenTofu
    // reads the .tofu file in place of the .tf file of the same name.
    let keep = "\n  lifecycle {\n    destroy = false\n  }\n";
    let (mut terraform, mut tofu) = (Vec::new(), Vec::new());
    for address in state.to_forget(live) {
        let address = calls.after_move(&address);
        let place = calls.locate(&address);
        let (from, moved) = match place {
            Some((Role::Bootstrap, "helm_release.argocd")) => (
                "helm_release.before_argocd_stack".into(),
                format!(
                    "# The bootstrap declares this address to protect it, so it is moved out to be forgotten.\nmoved {{\n  from = {address}\n  to   = helm_release.before_argocd_stack[0]\n}}\n\n"
                ),
            ),
            _ => (without_keys(&address), String::new()),
        };
        tofu.push(format!("{moved}removed {{\n  from = {from}\n}}\n"));
        // Under Terraform the final module moves this one itself, to detect an old state.
        if place != Some((Role::Final, "null_resource.this")) {
            terraform.push(format!("{moved}removed {{\n  from = {from}\n{keep}}}\n"));
        }
    }
    files.write_temporary("adopt-removed.tf", terraform)?;
    files.write_temporary("adopt-removed.tofu", tofu)
}
