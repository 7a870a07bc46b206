//! Runs the modules' own `*.tftest.hcl` files.

use std::fs;

use anyhow::Result;

use crate::sandbox::{Sandbox, TERRAFORM, TOFU, checkout, directories};

fn run_suites(engine: &'static str, modules: &[String]) -> Result<()> {
    let sandbox = Sandbox::new(engine)?;
    // A workspace leaves out the root's tests.
    fs::create_dir_all(sandbox.path("tests"))?;
    for entry in fs::read_dir(checkout("tests"))? {
        let entry = entry?;
        fs::copy(entry.path(), sandbox.path("tests").join(entry.file_name()))?;
    }
    for module in modules {
        sandbox.run(module, &["init"])?.succeeds();
        let outcome = sandbox.run(module, &["test"])?;
        outcome.succeeds();
        outcome.says(&["passed, 0 failed"]);
        assert_eq!(outcome.count(" 0 passed"), 0, "{}", outcome.text);
    }
    Ok(())
}

fn public_modules() -> [String; 2] {
    [".", "bootstrap"].map(String::from)
}

#[test]
fn both_modules_pass_under_terraform() -> Result<()> {
    run_suites(TERRAFORM, &public_modules())
}

#[test]
fn both_modules_pass_under_opentofu() -> Result<()> {
    run_suites(TOFU, &public_modules())
}

#[test]
fn the_inner_modules_pass() -> Result<()> {
    let paths = directories("modules")?
        .into_iter()
        .map(|name| format!("modules/{name}"));
    let tested: Vec<_> = paths
        .filter(|path| checkout(path).join("tests").is_dir())
        .collect();
    assert!(!tested.is_empty());
    run_suites(TERRAFORM, &tested)
}
