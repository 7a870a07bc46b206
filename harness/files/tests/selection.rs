#[path = "../selection.rs"]
mod selection;

use std::fs;
use std::path::{Path, PathBuf};

use argocd_stack_files::FILES;
use selection::product_files;

/// Cargo decides by modification times whether to rebuild, so it misses a file that was moved here.
#[test]
fn the_compiled_files_are_the_checkouts() {
    let compiled: Vec<_> = FILES.iter().map(|file| Path::new(file.0)).collect();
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
