//! The `argocd-stack` binary, which this crate cannot depend on.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use anyhow::{Context, Result, anyhow, ensure};
use argocd_stack_files::FILES;
use argocd_stack_lab::Cluster;
use walkdir::WalkDir;

/// Checked once, so that an edit during a long run fails no scenario.
static BINARY: LazyLock<Result<PathBuf>> = LazyLock::new(current_binary);

pub fn argocd_stack(cluster: &Cluster) -> Result<Command> {
    let binary = BINARY.as_ref().map_err(|error| anyhow!("{error:#}"))?;
    Ok(cluster.command(&binary.to_string_lossy()))
}

/// `cargo test --test scenarios` does not build the binary, so the one that is there may be stale.
/// Building it here would wait for Cargo's lock, which the linters hold while the scenarios run.
fn current_binary() -> Result<PathBuf> {
    const REMEDY: &str = "run `cargo build --all-targets` first";
    let tests = std::env::current_exe()?;
    let target = tests.ancestors().nth(2).context("no target directory")?;
    let binary = target.join("argocd-stack");
    let built = binary
        .metadata()
        .with_context(|| format!("{} is missing: {REMEDY}", binary.display()))?
        .modified()?;
    for source in sources()? {
        ensure!(
            source.metadata()?.modified()? <= built,
            "{} is older than {}: {REMEDY}",
            binary.display(),
            source.display()
        );
    }
    Ok(binary)
}

/// The Rust files of every crate's `src`, and the modules and charts, which are compiled in.
fn sources() -> Result<Vec<PathBuf>> {
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let mut sources = Vec::from_iter(FILES.iter().map(|(name, _)| checkout.join(name)));
    for member in checkout.join("harness").read_dir()? {
        let code = member?.path().join("src");
        if code.is_dir() {
            for entry in WalkDir::new(code) {
                let path = entry?.into_path();
                if path.extension().is_some_and(|extension| extension == "rs") {
                    sources.push(path);
                }
            }
        }
    }
    Ok(sources)
}
