//! Runs the modules' own `*.tftest.hcl` files.

use std::fs;

use anyhow::Result;

use crate::sandbox::{
    OLDEST_TERRAFORM, OLDEST_TOFU, Sandbox, TERRAFORM, TOFU, checkout, directories,
};

fn run_suites(engine: &'static str) -> Result<()> {
    let sandbox = Sandbox::new(engine)?;
    // A workspace leaves out the root's tests.
    fs::create_dir_all(sandbox.path("tests"))?;
    for entry in fs::read_dir(checkout("tests"))? {
        let entry = entry?;
        fs::copy(entry.path(), sandbox.path("tests").join(entry.file_name()))?;
    }
    for module in &modules()? {
        sandbox.run(module, &["init"])?.succeeds();
        let outcome = sandbox.run(module, &["test"])?;
        outcome.succeeds();
        outcome.says(&["passed, 0 failed"]);
        assert_eq!(outcome.count(" 0 passed"), 0, "{}", outcome.text);
    }
    Ok(())
}

/// Every module that has tests.
fn modules() -> Result<Vec<String>> {
    let inner = directories("modules")?.into_iter();
    let inner = inner.map(|name| format!("modules/{name}"));
    let all = [".", "bootstrap"]
        .map(String::from)
        .into_iter()
        .chain(inner);
    Ok(all
        .filter(|path| checkout(path).join("tests").is_dir())
        .collect())
}

#[test]
#[ignore = "slow, so `.ci/run plans` runs it"]
fn all_pass_under_terraform() -> Result<()> {
    run_suites(TERRAFORM)
}

#[test]
#[ignore = "slow, so `.ci/run plans` runs it"]
fn all_pass_under_the_oldest_terraform() -> Result<()> {
    run_suites(OLDEST_TERRAFORM)
}

#[test]
#[ignore = "slow, so `.ci/run plans` runs it"]
fn all_pass_under_opentofu() -> Result<()> {
    run_suites(TOFU)
}

#[test]
fn all_pass_under_the_oldest_opentofu() -> Result<()> {
    run_suites(OLDEST_TOFU)
}
