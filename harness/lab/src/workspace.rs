//! A private copy of the product, written from the files that were compiled in.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use argocd_stack_files::FILES;

use crate::cache;
use crate::error::{At, Result};

/// Lists the copied files, so that a refresh removes those that the product has dropped, and no others.
const COPIED: &str = ".copied.json";

#[derive(Clone, Debug)]
pub struct Workspace {
    root: PathBuf,
}

impl Workspace {
    /// Writes the modules, charts and examples to `directory`.
    /// State, variable files and anything else added there stay.
    pub fn refresh(directory: impl AsRef<Path>) -> Result<Self> {
        Self::write(FILES, directory.as_ref())
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn example(&self, name: &str) -> PathBuf {
        self.root.join("examples").join(name)
    }

    fn write(files: &[(&str, &[u8])], root: &Path) -> Result<Self> {
        let names: BTreeSet<String> = files.iter().map(|file| file.0.into()).collect();
        let list = root.join(COPIED);
        let earlier: BTreeSet<String> =
            serde_json::from_slice(&fs::read(&list).unwrap_or_default()).unwrap_or_default();
        for dropped in earlier.difference(&names) {
            cache::remove(&root.join(dropped))?;
        }
        cache::write(&list, serde_json::to_vec(&names).at(&list)?)?;
        for (name, content) in files {
            let copy = root.join(name);
            // A read-only copy could not be written over.
            cache::remove(&copy)?;
            cache::write(&copy, content)?;
        }
        Ok(Self {
            root: root.to_owned(),
        })
    }
}

#[cfg(test)]
#[path = "../tests/unit/workspace.rs"]
mod tests;
