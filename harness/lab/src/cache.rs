//! The user cache: entries appear whole or not at all, and one process makes each.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use crate::error::{At, Error, Result};

pub(crate) fn root() -> Result<PathBuf> {
    let root = locate(|name| std::env::var_os(name))?;
    std::path::absolute(&root).at(&root)
}

fn locate(variable: impl Fn(&str) -> Option<OsString>) -> Result<PathBuf> {
    let path = |name| variable(name).filter(|v| !v.is_empty()).map(PathBuf::from);
    let xdg = path("XDG_CACHE_HOME").filter(|path| path.is_absolute());
    let root = path("ARGOCD_STACK_CACHE")
        .or_else(|| Some(xdg?.join("argocd-stack")))
        .or_else(|| Some(path("HOME")?.join(".cache/argocd-stack")));
    let remedy = "Set ARGOCD_STACK_CACHE to a directory whose path has no colon or comma";
    let root = root.ok_or_else(|| Error::unusable("HOME is not set", remedy))?;
    // These characters separate the items of PATH, KUBECONFIG and Docker's mount options.
    if root.to_str().is_none_or(|text| text.contains([':', ','])) {
        let problem = format!("the lab cannot keep its files in {}", root.display());
        return Err(Error::unusable(problem, remedy));
    }
    Ok(root)
}

/// Returns `entry`, first having `make` create it, as a file or directory, if it is missing.
pub(crate) fn ensure(entry: PathBuf, make: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    if entry.exists() {
        return Ok(entry);
    }
    let lock = lock_file(&entry)?;
    lock.lock().at(&entry)?;
    if !entry.exists() {
        let partial = entry.with_added_extension("partial");
        remove(&partial)?;
        make(&partial)?;
        fs::rename(&partial, &entry).at(&entry)?;
    }
    Ok(entry)
}

/// The file to lock while working on `entry`. A lock ends when the file is dropped.
pub(crate) fn lock_file(entry: &Path) -> Result<File> {
    let path = entry.with_added_extension("lock");
    create_parent(&path)?;
    File::create(&path).at(&path)
}

pub(crate) fn create_parent(path: &Path) -> Result<()> {
    path.parent()
        .map_or(Ok(()), |parent| fs::create_dir_all(parent).at(parent))
}

/// Writes a file, and first creates the directories above it.
pub(crate) fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    create_parent(path)?;
    fs::write(path, content).at(path)
}

/// Removes a file or a directory, if there is one.
pub(crate) fn remove(path: &Path) -> Result<()> {
    match fs::symlink_metadata(path) {
        Ok(found) if found.is_dir() => fs::remove_dir_all(path).at(path),
        Ok(_) => fs::remove_file(path).at(path),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        Err(error) => Err(error).at(path),
    }
}

/// A short name for some content.
pub(crate) fn fingerprint(content: impl AsRef<[u8]>) -> String {
    hex::encode(&Sha256::digest(content)[..6])
}

#[cfg(test)]
#[path = "../tests/unit/cache.rs"]
mod tests;
