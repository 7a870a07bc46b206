//! A private copy of the product, written from the files that were compiled in.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use argocd_stack_files::FILES;

use crate::cache;
use crate::error::{At, Result};

/// Lists what was copied, to tell a file that the product has dropped from one made here.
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
        cache::create_parent(&list)?;
        fs::write(&list, serde_json::to_vec(&names).at(&list)?).at(&list)?;
        for (name, content) in files {
            let copy = root.join(name);
            cache::create_parent(&copy)?;
            // A read-only copy could not be written over.
            cache::remove(&copy)?;
            fs::write(&copy, content).at(&copy)?;
        }
        Ok(Self {
            root: root.to_owned(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refresh_follows_the_product_and_keeps_state() {
        let copy = tempfile::tempdir().unwrap();
        let copy = copy.path();
        let first: &[u8] = b"first";
        Workspace::write(&[("main.tf", first), ("charts/a/old.yaml", first)], copy).unwrap();
        fs::write(copy.join("terraform.tfstate"), "mine").unwrap();

        Workspace::write(&[("main.tf", b"second")], copy).unwrap();

        let read = |file| fs::read_to_string(copy.join(file)).unwrap();
        assert_eq!(read("main.tf"), "second");
        assert_eq!(read("terraform.tfstate"), "mine");
        assert!(!copy.join("charts/a/old.yaml").exists());
    }
}
