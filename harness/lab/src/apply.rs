//! Runs `terraform apply`, showing each finished resource and keeping the rest in a log.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::error::{At, Error, Result};
use crate::process::cannot_start;

pub(crate) fn apply(mut terraform: Command, logs: &Path) -> Result<()> {
    let command = "terraform apply".to_owned();
    let (log, errors) = (logs.join("apply.log"), logs.join("apply-errors.log"));
    // The output goes to files. After Ctrl-C, a closed pipe would kill Terraform before it saves
    // its state.
    let mut child = terraform
        .args(["apply", "-auto-approve", "-input=false", "-no-color"])
        .arg("-lock-timeout=5m")
        .stdin(Stdio::null())
        .stdout(File::create(&log).at(&log)?)
        .stderr(File::create(&errors).at(&errors)?)
        .spawn()
        .map_err(cannot_start(command.clone()))?;
    let mut reader = BufReader::new(File::open(&log).at(&log)?);
    let mut line = Vec::new();
    let status = loop {
        let ended = child.try_wait().at(&log)?;
        while reader.read_until(b'\n', &mut line).at(&log)? > 0 && line.ends_with(b"\n") {
            if let Some(progress) = progress(&String::from_utf8_lossy(&line)) {
                eprintln!("  {progress}");
            }
            line.clear();
        }
        match ended {
            Some(status) => break status,
            None => std::thread::sleep(Duration::from_millis(200)),
        }
    };
    if status.success() {
        return Ok(());
    }
    let reason = fs::read_to_string(&errors).at(&errors)?;
    let output = format!(
        "{}\n({status}; the log is {})",
        reason.trim(),
        log.display()
    );
    Err(Error::Command { command, output })
}

fn progress(line: &str) -> Option<&str> {
    let finished = |verb: &&str| line.contains(&format!(": {verb} complete"));
    let is_progress = line.starts_with("Apply complete")
        || ["Creation", "Modifications", "Destruction"]
            .iter()
            .any(finished);
    is_progress.then(|| line.split(" [id=").next().unwrap_or(line).trim_end())
}

#[cfg(test)]
#[path = "../tests/unit/apply.rs"]
mod tests;
