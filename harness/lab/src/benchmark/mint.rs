//! The two commands that make a token, and the memory that one takes.

use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::Example;
use crate::error::{At, Error, Result};

const PIPE_CAPACITY: usize = 65536;

pub(super) fn with_argocd(example: &Example) -> Result<Command> {
    let mut argocd = example.cluster.command("argocd");
    let config = example.cluster.directory().join("argocd-config");
    argocd.args(["account", "generate-token", "--account=pipeline"]);
    argocd.args(["--plaintext", "--config"]).arg(config);
    argocd.env("ARGOCD_AUTH_TOKEN", example.pipeline_token()?);
    argocd.env("ARGOCD_SERVER", example.address()?);
    Ok(argocd)
}

pub(super) fn offline(binary: &Path) -> Command {
    let mut mint = Command::new(binary);
    mint.args(["token", "mint", "--account=pipeline"]);
    // Signing takes as long with any key.
    mint.env("ARGOCD_SERVER_SECRETKEY", "k".repeat(32));
    mint
}

/// The command's peak resident size. Its output pipe is full, so it blocks when it prints its
/// result, and its size can be read then.
/// `getrusage` would count this process's memory too, since the child starts as its copy.
pub(super) fn peak_memory(mut command: Command) -> Result<u64> {
    let program = Path::new(command.get_program()).to_owned();
    let (mut reader, mut writer) = io::pipe().at(&program)?;
    writer.write_all(&[0; PIPE_CAPACITY]).at(&program)?;
    let mut child = (command.stdout(writer).stderr(Stdio::null()).spawn()).at(&program)?;
    drop(command);
    std::thread::sleep(Duration::from_secs(1));
    let status = fs::read_to_string(format!("/proc/{}/status", child.id()));
    io::copy(&mut reader, &mut io::sink()).at(&program)?;
    child.wait().at(&program)?;

    let kibibytes = status.at(&program)?.lines().find_map(|line| {
        let size = line.strip_prefix("VmHWM:")?.strip_suffix("kB")?;
        size.trim().parse::<u64>().ok()
    });
    kibibytes.map(|size| size * 1024).ok_or_else(|| {
        let problem = format!("{} ended before it printed anything", program.display());
        Error::unusable(problem, "Run its `token mint` to see why")
    })
}

#[cfg(test)]
#[path = "../../tests/unit/benchmark_mint.rs"]
mod tests;
