//! Which files of a checkout are the product. `include` in the root's Cargo.toml must cover them.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

const DIRECTORIES: [&str; 4] = ["bootstrap", "charts", "examples", "modules"];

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
    // What a run by hand leaves in the checkout holds secrets, which must not end up in a binary.
    !name.starts_with(".terra")
        && !name.starts_with("argocd-admin-password")
        && ![".tfstate", ".tfplan", ".tfvars"]
            .iter()
            .any(|part| name.contains(part))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn what_a_run_leaves_behind_is_not_the_product() {
        let checkout = tempfile::tempdir().unwrap();
        let product = ["bootstrap/main.tf", "charts/a/.helmignore", "removed.tofu"];
        let rest = [
            "README.md",
            "target/x.tf",
            "bootstrap/.terraform/x",
            "examples/a/.terragrunt-cache/main.tf",
            "examples/a/argocd-admin-password.txt",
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
