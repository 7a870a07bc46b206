//! The files that serve for one apply: `import`, `moved` and `removed` blocks, and the input `adopt`.

use crate::calls::Role;
use crate::files::Files;
use crate::live::Live;
use crate::plan::{Import, PROBE, SECRET_RESOURCE};
use crate::prelude::*;
use crate::state::State;
use crate::{edit, hcl};

/// The import of argocd-secret, if the state lacks it and its address is known without a plan.
/// With it, even the first plan reads the cluster, and knows the key for an `argocd` provider.
pub fn first_import(files: &Files, state: &State, live: &Live) -> Result<Option<Import>> {
    let is_missing = state.instances(Role::Bootstrap, SECRET_RESOURCE).count() == 0;
    let Some(name) = state.calls.name(Role::Bootstrap).filter(|_| is_missing) else {
        return Ok(None);
    };
    let sets = |argument| edit::argument(files, name, argument).map(|it| it.is_some());
    let mut call = Some(format!("module.{name}"));
    if sets("count")? || sets("for_each")? {
        let mut modules = state.state.managed().map(|it| &it.module);
        let keyed = modules.find(|it| it.starts_with(&format!("module.{name}[")));
        call = keyed.map(|it| it.split_inclusive(']').take(1).collect());
    }
    let to = call.map(|call| format!("{call}.{SECRET_RESOURCE}"));
    let id = format!("{}/{SECRET}", live.namespace);
    Ok(to.map(|to| Import { to, id }))
}

/// A data source for argocd-secret, since the final module alone reads nothing before its first
/// apply. There is none if the module has `providers`, as the default one may then not be its own.
pub fn probe(files: &Files, state: &State, live: &Live) -> Result<Option<String>> {
    let ([(Role::Final, call)], namespace) = (&state.calls.0[..], &live.namespace) else {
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
    let overrides = state.calls.0.iter().map(|(role, name)| {
        let tokens = with_tokens.then(|| state.tokens(*role, live));
        let adopt = hcl::render(&json!({ "tokens": tokens.unwrap_or(json!({})) }), 1);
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
        let place = state.calls.locate(&address);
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

/// A `removed` block names a resource of the configuration, with no instance keys.
fn without_keys(address: &str) -> String {
    address.split(['[', ']']).step_by(2).collect()
}
