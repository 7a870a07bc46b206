//! Runs `terraform apply`, showing each finished resource and keeping the rest in a log.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::error::{At, Error, Result};

pub(crate) fn apply(mut terraform: Command, logs: &Path) -> Result<()> {
    let command = "terraform apply".to_owned();
    let (log, errors) = (logs.join("apply.log"), logs.join("apply-errors.log"));
    // Files, not pipes: after Ctrl-C a closed pipe would kill Terraform before it saves its state.
    let started = terraform
        .args([
            "apply",
            "-auto-approve",
            "-input=false",
            "-no-color",
            "-lock-timeout=5m",
        ])
        .stdin(Stdio::null())
        .stdout(File::create(&log).at(&log)?)
        .stderr(File::create(&errors).at(&errors)?)
        .spawn();
    let mut child = started.map_err(|source| Error::Start {
        command: command.clone(),
        source,
    })?;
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
    let is_progress = line.starts_with("Apply complete")
        || [
            ": Creation complete",
            ": Modifications complete",
            ": Destruction complete",
        ]
        .iter()
        .any(|words| line.contains(words));
    is_progress.then(|| line.split(" [id=").next().unwrap_or(line).trim_end())
}

#[cfg(test)]
mod tests {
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
}
