//! Installs the linters, then prints exports that put them on a shell's `PATH`:
//! `eval "$(cargo run --example lint-tools)"`.

use argocd_stack_lab::{Tools, shell_exports};

fn main() -> anyhow::Result<()> {
    let tools = Tools::install()?;
    for linter in ["shellcheck", "tflint"] {
        tools.require(linter)?;
    }
    print!("{}", shell_exports(&tools.environment()));
    Ok(())
}
