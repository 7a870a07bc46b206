//! OpenTofu's encryption of states and plans.

use std::fs;
use std::os::unix::fs::symlink;

use crate::repository::{Ran, Repository};

const CODE: &str = r#"
terraform {
  encryption {
    method "aes_gcm" "main" {
      keys = key_provider.pbkdf2.main
    }
    state {
      method   = method.aes_gcm.main
      enforced = true
    }
    plan {
      method   = method.aes_gcm.main
      enforced = true
    }
  }
}

resource "terraform_data" "one" {
  input = "legible"
}
"#;
const KEY: &str = "key_provider \"pbkdf2\" \"main\" {\n  passphrase = \"hush-a-long-passphrase\"\n  iterations = 200000\n}";

fn plan_and_apply(engine: &str) {
    let repository = Repository::new(&[("main.tf", CODE)]);
    fs::create_dir(repository.path("bin")).unwrap();
    symlink(
        repository.tools.require(engine).unwrap(),
        repository.path("bin/tofu"),
    )
    .unwrap();
    // Terraform is installed too, and no setting chooses between them.
    symlink(
        repository.tools.require("terraform").unwrap(),
        repository.path("bin/terraform"),
    )
    .unwrap();
    let run = |arguments: &str, key: &str, code| {
        let mut command = repository.stack(arguments);
        command
            .env("PATH", repository.path("bin"))
            .env("TF_ENCRYPTION", key);
        Ran::of(command.output().unwrap(), code)
    };

    run("plan", KEY, 0).says(&["+ create terraform_data.one"]);
    assert!(
        repository
            .read(".argocd-stack/default/%2E/saved.tfplan")
            .contains("encrypted_data")
    );
    run("apply --yes", &KEY.replace("long", "wrong"), 1).says(&["decryption failed"]);
    run("apply --yes", KEY, 0).says(&["default: applied"]);
    let state = repository.read("terraform.tfstate");
    assert!(state.contains("encrypted_data") && !state.contains("legible"));

    // The state's serial is read through the engine too, so an empty plan can go stale.
    run("plan", KEY, 0).says(&["default: unchanged"]);
    let mut taint = repository.command(engine, "taint terraform_data.one");
    assert!(
        taint
            .env("TF_ENCRYPTION", KEY)
            .output()
            .unwrap()
            .status
            .success()
    );
    run("apply --yes", KEY, 1).says(&["The state has changed"]);
}

#[test]
fn an_encrypted_plan_is_judged_and_applied() {
    plan_and_apply("tofu");
}

#[test]
fn so_it_is_under_the_oldest_opentofu() {
    plan_and_apply("tofu-1.9");
}
