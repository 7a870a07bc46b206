//! The paths that a run writes, and the form in which paths are compared.

use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};

/// Holds the saved plans, beside the config file.
pub(crate) const STORE: &str = ".argocd-stack";
/// Holds a directory's imports while it is planned.
pub(crate) const IMPORTS: &str = "argocd-stack-imports.tf";

/// The path without `.`, and with `..` only at its start. It need not exist.
pub(crate) fn normalise(path: &Path) -> PathBuf {
    let mut parts = Vec::new();
    for part in path.components() {
        match (part, parts.last()) {
            (Component::CurDir, _) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.extend(parts.is_empty().then_some(Component::CurDir));
    parts.iter().collect()
}

/// Whether a run leaves a file or directory of this name behind.
pub(crate) fn is_by_product(name: &OsStr) -> bool {
    let name = &*name.to_string_lossy();
    [STORE, IMPORTS, ".git", ".terragrunt-cache"].contains(&name)
        || name.starts_with(".terraform")
        || name.contains(".tfstate")
}
