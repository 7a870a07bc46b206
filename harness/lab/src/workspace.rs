//! A private copy of the product, so that applying an example leaves the checkout clean.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::cache;
use crate::error::{At, Error, Result};

const DIRECTORIES: [&str; 4] = ["bootstrap", "charts", "examples", "modules"];
/// Lists what was copied, to tell a file that the checkout has dropped from one made here.
const COPIED: &str = ".copied.json";

#[derive(Clone, Debug)]
pub struct Workspace {
    root: PathBuf,
}

impl Workspace {
    /// Makes the product's files in `directory` those of the checkout.
    /// State, variable files and anything else added there stay.
    pub fn refresh(directory: impl AsRef<Path>) -> Result<Self> {
        Self::refresh_from(&checkout()?, directory.as_ref())
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn example(&self, name: &str) -> PathBuf {
        self.root.join("examples").join(name)
    }

    fn refresh_from(checkout: &Path, root: &Path) -> Result<Self> {
        let files = product_files(checkout)?;
        let list = root.join(COPIED);
        let earlier: BTreeSet<PathBuf> =
            serde_json::from_slice(&fs::read(&list).unwrap_or_default()).unwrap_or_default();
        for dropped in earlier.difference(&files) {
            cache::remove(&root.join(dropped))?;
        }
        cache::create_parent(&list)?;
        fs::write(&list, serde_json::to_vec(&files).at(&list)?).at(&list)?;
        for file in &files {
            let copy = root.join(file);
            cache::create_parent(&copy)?;
            // A read-only copy could not be written over.
            cache::remove(&copy)?;
            fs::copy(checkout.join(file), &copy).at(&copy)?;
        }
        Ok(Self {
            root: root.to_owned(),
        })
    }
}

/// The checkout that this was compiled in or, if that is gone, the one around the current directory.
pub(crate) fn checkout() -> Result<PathBuf> {
    let current = std::env::current_dir().unwrap_or_default();
    let compiled_in = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2);
    let mut candidates = compiled_in.into_iter().chain(current.ancestors());
    let found = candidates
        .find(|root| root.join("harness/lab").is_dir() && root.join("charts/argocd").is_dir());
    found.map(Path::to_owned).ok_or_else(|| {
        Error::unusable(
            "the lab cannot find the module's files",
            "Run it from a checkout of argocd-stack",
        )
    })
}

fn product_files(checkout: &Path) -> Result<BTreeSet<PathBuf>> {
    let mut files = BTreeSet::new();
    let walk = WalkDir::new(checkout).min_depth(1).follow_links(true);
    for entry in walk.into_iter().filter_entry(is_product) {
        let path = entry.at(checkout)?.into_path();
        if let (true, Ok(relative)) = (path.is_file(), path.strip_prefix(checkout)) {
            files.insert(relative.to_owned());
        }
    }
    Ok(files)
}

fn is_product(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    if entry.depth() == 1 {
        return DIRECTORIES.contains(&&*name) || name.ends_with(".tf") || name.ends_with(".tofu");
    }
    // What a run by hand leaves in the checkout belongs to some other cluster.
    !name.starts_with(".terraform")
        && ![".tfstate", ".tfplan", ".tfvars"]
            .iter()
            .any(|part| name.contains(part))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn write(root: &Path, files: &[&str], content: &str) {
        for file in files {
            cache::create_parent(&root.join(file)).unwrap();
            fs::write(root.join(file), content).unwrap();
        }
    }

    #[test]
    fn a_refresh_follows_the_checkout_and_keeps_state() {
        let (checkout, copy) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let (checkout, copy) = (checkout.path(), copy.path());
        write(
            checkout,
            &["main.tf", "charts/a/old.yaml", "examples/kind/main.tf"],
            "first",
        );
        Workspace::refresh_from(checkout, copy).unwrap();
        let own = ["examples/kind/terraform.tfstate", "examples/kind/mine.tf"];
        write(copy, &own, "mine");

        fs::remove_file(checkout.join("charts/a/old.yaml")).unwrap();
        write(checkout, &["main.tf", own[0]], "second");
        Workspace::refresh_from(checkout, copy).unwrap();

        let read = |file| fs::read_to_string(copy.join(file)).unwrap();
        assert_eq!(read("main.tf"), "second");
        assert_eq!(own.map(read), ["mine", "mine"]);
        assert!(!copy.join("charts/a/old.yaml").exists());
    }

    #[test]
    fn only_the_product_is_copied() {
        let checkout = tempfile::tempdir().unwrap();
        let product = ["bootstrap/main.tf", "charts/a/.helmignore", "removed.tofu"];
        let rest = [
            "README.md",
            "target/x.tf",
            "bootstrap/.terraform/x",
            "examples/a/b.auto.tfvars",
        ];
        write(checkout.path(), &[&product[..], &rest].concat(), "");
        assert_eq!(
            product_files(checkout.path()).unwrap(),
            product.map(PathBuf::from).into()
        );
    }
}
