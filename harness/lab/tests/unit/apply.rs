use super::*;
use crate::Tools;

#[test]
fn a_failed_apply_gives_terraforms_reason() {
    let directory = tempfile::tempdir().unwrap();
    fs::write(directory.path().join("main.tf"), "variable \"colour\" {}\n").unwrap();
    let mut terraform = Tools::install().unwrap().command("terraform");
    terraform.current_dir(&directory);
    let message = apply(terraform, directory.path()).unwrap_err().to_string();
    assert!(message.contains("\"colour\" is not set"), "{message}");
}

#[test]
fn progress_leaves_out_the_plan_and_ids() {
    let done = "helm_release.this: Creation complete after 9s";
    assert_eq!(progress(&format!("{done} [id=argocd]\n")), Some(done));
    assert_eq!(progress("  + name = \"argocd\"\n"), None);
}
