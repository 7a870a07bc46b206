//! The files that serve for one apply: `import`, `moved` and `removed` blocks, and the input `adopt`.

use serde_json::json;

use super::calls::{Calls, Role};
use super::error::Result;
use super::files::Files;
use super::live::Live;
use super::state::{Forgotten, State};
use super::{Adoption, hcl};

pub struct Import {
    pub to: String,
    pub id: String,
}

/// With argocd-secret imported, even the first plan knows the token that an `argocd` provider needs.
pub fn first_imports(calls: &Calls, state: &State, live: &Live) -> Vec<Import> {
    let resource = "kubernetes_secret_v1.argocd";
    let wanted = state.holds(calls, Role::Bootstrap, "helm_release.argocd")
        && !state.holds(calls, Role::Bootstrap, resource);
    let import = calls.name(Role::Bootstrap).filter(|_| wanted).map(|name| {
        let call = state
            .keyed_call(name)
            .map_or(format!("module.{name}"), String::from);
        Import {
            to: format!("{call}.{resource}"),
            id: format!("{}/argocd-secret", live.namespace),
        }
    });
    import.into_iter().collect()
}

pub fn write(
    files: &mut Files,
    adoption: &Adoption,
    forgotten: &[Forgotten],
    imports: &[Import],
) -> Result<()> {
    let Adoption {
        calls, state, live, ..
    } = adoption;
    let overrides = calls.all().iter().map(|(role, name)| {
        let adopt = hcl::render(&json!({ "tokens": state.tokens(calls, *role, live) }), 1);
        format!("module {name:?} {{\n  adopt = {adopt}\n}}\n")
    });
    files.write_temporary("adopt_override.tf", overrides)?;
    let imports = imports
        .iter()
        .map(|Import { to, id }| format!("import {{\n  to = {to}\n  id = {id:?}\n}}\n"));
    files.write_temporary("adopt-imports.tf", imports)?;

    // Without `destroy = false` Terraform destroys, and with it OpenTofu 1.9 fails. OpenTofu reads
    // the .tofu file in place of its twin.
    let moved_by_the_module = Some((Role::Final, "null_resource.this".into()));
    let keep = "\n  lifecycle {\n    destroy = false\n  }\n";
    let for_terraform = forgotten
        .iter()
        .filter(|old| old.place != moved_by_the_module);
    files.write_temporary(
        "adopt-removed.tf",
        for_terraform.map(|old| removal(old, keep)),
    )?;
    files.write_temporary(
        "adopt-removed.tofu",
        forgotten.iter().map(|old| removal(old, "")),
    )
}

fn removal(old: &Forgotten, lifecycle: &str) -> String {
    let removed = |address: &str| format!("removed {{\n  from = {address}\n{lifecycle}}}\n");
    if old.place != Some((Role::Bootstrap, "helm_release.argocd".into())) {
        return removed(&without_keys(&old.address));
    }
    format!(
        "# The bootstrap declares this address to protect it, so it is moved out to be forgotten.\nmoved {{\n  from = {}\n  to   = helm_release.before_argocd_stack[0]\n}}\n\n{}",
        old.address,
        removed("helm_release.before_argocd_stack")
    )
}

/// A `removed` block names a resource of the configuration, with no instance keys.
fn without_keys(address: &str) -> String {
    let mut parts = address.split('[');
    let first = parts.next().unwrap_or_default();
    let rest = parts.map(|part| part.split_once(']').map_or("", |(_, after)| after));
    [first].into_iter().chain(rest).collect()
}
