//! Which files of a checkout are the product. `include` in the root's Cargo.toml must cover them.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

const DIRECTORIES: [&str; 4] = ["bootstrap", "charts", "examples", "modules"];
const EXTENSIONS: [&str; 8] = ["hcl", "lua", "sh", "tf", "tofu", "toml", "tpl", "yaml"];

/// Their paths from the checkout's root, in order.
pub fn product_files(checkout: &Path) -> walkdir::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    let walk = WalkDir::new(checkout).min_depth(1).sort_by_file_name();
    for entry in walk.into_iter().filter_entry(is_product) {
        let path = entry?.into_path();
        if let (true, Ok(relative)) = (path.is_file(), path.strip_prefix(checkout)) {
            files.push(relative.to_owned());
        }
    }
    Ok(files)
}

fn is_product(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    if entry.depth() == 1 {
        return DIRECTORIES.contains(&&*name) || name.ends_with(".tf") || name.ends_with(".tofu");
    }
    // A run by hand leaves states, plans and passwords, which must not end up in a binary.
    let extension = name.rsplit_once('.').unwrap_or_default().1;
    let is_source = EXTENSIONS.contains(&extension) || name == "official-keys.txt";
    !name.starts_with('.') && (entry.file_type().is_dir() || is_source)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    /// Cargo goes by the newest time, so it misses a file that was moved here.
    #[test]
    fn the_compiled_files_are_the_checkouts() {
        let compiled: Vec<_> = crate::FILES.iter().map(|file| Path::new(file.0)).collect();
        let checkout = product_files(Path::new(env!("CARGO_MANIFEST_DIR"))).unwrap();
        assert_eq!(compiled, checkout, "Run `touch Cargo.toml`");
    }

    #[test]
    fn what_a_run_leaves_behind_is_not_the_product() {
        let checkout = tempfile::tempdir().unwrap();
        let product = ["bootstrap/main.tf", "charts/a/Chart.yaml", "removed.tofu"];
        let rest = [
            "README.md",
            "target/x.tf",
            "bootstrap/.terraform/x",
            "examples/a/.terragrunt-cache/main.tf",
            "examples/a/admin.txt",
            "examples/a/kubeconfig",
            "examples/a/tfplan",
            "examples/a/b.auto.tfvars",
            "examples/a/terraform.tfstate.backup",
        ];
        for file in product.iter().chain(&rest) {
            let path = checkout.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, "").unwrap();
        }
        assert_eq!(
            product_files(checkout.path()).unwrap(),
            product.map(PathBuf::from)
        );
    }
}
