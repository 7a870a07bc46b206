//! The `argocd-stack` binary, which this crate cannot depend on.

use std::process::Command;

use anyhow::{Context, Result, ensure};
use argocd_stack_lab::Cluster;

pub fn argocd_stack(cluster: &Cluster) -> Result<Command> {
    let tests = std::env::current_exe()?;
    let binary = tests
        .ancestors()
        .nth(2)
        .context("no target directory")?
        .join("argocd-stack");
    ensure!(
        binary.exists(),
        "{} is missing: run `cargo build` first",
        binary.display()
    );
    Ok(cluster.command(&binary.to_string_lossy()))
}
