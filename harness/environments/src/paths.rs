use std::path::{Component, Path, PathBuf};

/// Holds the saved plans, beside the config file.
pub(super) const STORE: &str = ".argocd-stack";
/// Holds a directory's imports while it is planned.
pub(super) const IMPORTS: &str = "argocd-stack-imports.tf";

/// Without `.`, and with `..` only at the start. It need not exist.
pub(super) fn normalise(path: &Path) -> PathBuf {
    let mut parts = Vec::new();
    for part in path.components() {
        match (part, parts.last()) {
            (Component::CurDir, _) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    match parts.is_empty() {
        true => ".".into(),
        false => parts.iter().collect(),
    }
}

/// Whether a run leaves a file or directory of this name behind.
pub(super) fn is_by_product(name: &str) -> bool {
    [STORE, IMPORTS, ".git", ".terragrunt-cache"].contains(&name)
        || name.starts_with(".terraform")
        || name.contains(".tfstate")
}
