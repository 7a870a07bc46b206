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
    // PATH, KUBECONFIG and Docker's mounts are all split at these.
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
    let _lock = lock(&entry)?;
    if !entry.exists() {
        let partial = entry.with_added_extension("partial");
        remove(&partial)?;
        make(&partial)?;
        fs::rename(&partial, &entry).at(&entry)?;
    }
    Ok(entry)
}

/// Holds off other threads and processes until the file is dropped or this process ends.
pub(crate) fn lock(entry: &Path) -> Result<File> {
    let file = lock_file(entry)?;
    file.lock().at(entry)?;
    Ok(file)
}

pub(crate) fn lock_file(entry: &Path) -> Result<File> {
    let path = entry.with_added_extension("lock");
    create_parent(&path)?;
    File::create(&path).at(&path)
}

pub(crate) fn create_parent(path: &Path) -> Result<()> {
    path.parent()
        .map_or(Ok(()), |parent| fs::create_dir_all(parent).at(parent))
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
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;

    fn located(variables: &[(&str, &str)]) -> Result<PathBuf> {
        locate(|name| Some(variables.iter().find(|(key, _)| *key == name)?.1.into()))
    }

    #[test]
    fn the_override_comes_before_xdg_and_xdg_before_home() {
        let all = [
            ("HOME", "/h"),
            ("XDG_CACHE_HOME", "/x"),
            ("ARGOCD_STACK_CACHE", "/o"),
        ];
        assert_eq!(located(&all).unwrap(), Path::new("/o"));
        assert_eq!(located(&all[..2]).unwrap(), Path::new("/x/argocd-stack"));
        let home = located(&[("HOME", "/h"), ("XDG_CACHE_HOME", "")]).unwrap();
        assert_eq!(home, Path::new("/h/.cache/argocd-stack"));
    }

    #[test]
    fn a_missing_or_unusable_directory_names_the_override() {
        for variables in [&[][..], &[("HOME", "/a:b")]] {
            let message = located(variables).unwrap_err().to_string();
            assert!(message.contains("Set ARGOCD_STACK_CACHE"), "{message}");
        }
    }

    #[test]
    fn an_interrupted_entry_leaves_nothing_in_the_next_one() {
        let cache = tempfile::tempdir().unwrap();
        let entry = cache.path().join("tool-1.0");
        let interrupted = ensure(entry.clone(), |partial| {
            fs::create_dir_all(partial.join("half")).at(partial)?;
            Err(Error::unusable("cut off", "Try again"))
        });
        assert!(interrupted.is_err() && !entry.exists());

        ensure(entry.clone(), |partial| fs::create_dir(partial).at(partial)).unwrap();
        assert_eq!(fs::read_dir(entry).unwrap().count(), 0);
    }

    #[test]
    fn callers_that_race_make_an_entry_once() {
        let cache = tempfile::tempdir().unwrap();
        let made = AtomicUsize::new(0);
        let make = |partial: &Path| {
            made.fetch_add(1, Ordering::SeqCst);
            std::thread::sleep(std::time::Duration::from_millis(50));
            fs::write(partial, "whole").at(partial)
        };
        std::thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| ensure(cache.path().join("tool"), make).unwrap());
            }
        });
        assert_eq!(made.into_inner(), 1);
    }
}
