//! Calls to Terraform for one directory, and what it says in them.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::process::{Child, ExitStatus, Stdio};
use std::sync::PoisonError;
use std::thread;

use serde_json::Value;

use super::failure::{Cause, Failure};
use super::outcome::DirectoryResult;
use super::runner::{Runner, Task};
use super::saved::Saved;
use argocd_stack_terraform::Terraform;
use argocd_stack_terraform::TerraformError;

pub(super) struct Session<'a> {
    pub runner: &'a Runner<'a>,
    pub task: Task<'a>,
    pub terraform: Terraform,
    pub saved: Saved,
    pub result: DirectoryResult,
}

#[derive(Default)]
struct Printed {
    output: Vec<u8>,
    stderr: String,
    errors: Vec<String>,
    warnings: Vec<String>,
}

impl Session<'_> {
    pub fn say(&self, message: &str) {
        self.runner.say(self.task, message);
    }

    pub fn lock(&self) -> Result<File, Failure> {
        self.runner.retrying(self.task, || self.saved.lock())
    }

    pub fn init(&mut self) -> Result<(), Failure> {
        let runner = self.runner;
        runner.retrying(self.task, || {
            // Terraform's plugin cache cannot take two at once.
            let _turn = runner.init.lock().unwrap_or_else(PoisonError::into_inner);
            self.call(&["init", "-no-color"]).map(drop)
        })
    }

    pub fn retried(&mut self, arguments: &[&str]) -> Result<Vec<u8>, Failure> {
        self.runner.retrying(self.task, || self.call(arguments))
    }

    /// Tells one version of the state from another.
    pub fn state_version(&mut self) -> Result<String, Failure> {
        let state = self.retried(&["state", "pull"])?;
        let state: Value = serde_json::from_slice(&state).unwrap_or_default();
        Ok(match state["serial"].as_u64() {
            Some(serial @ 1..) => format!("{} {serial}", state["lineage"]),
            _ => String::new(),
        })
    }

    /// Standard output. That of a plan or an apply is a log, which is read as it comes.
    pub fn call(&mut self, arguments: &[&str]) -> Result<Vec<u8>, Failure> {
        let is_log = matches!(arguments, ["plan" | "apply", ..]);
        let mut command = self.terraform.command(arguments);
        // Outside the terminal's process group, a prompt would stop Git for good.
        command.env("GIT_TERMINAL_PROMPT", "0");
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        let interrupt = &self.runner.interrupt;
        let engine = self.terraform.engine();
        let (status, printed) = interrupt
            .supervise(&mut command, |child| self.follow(child, is_log))?
            .map_err(|source| {
                Failure::new(Cause::Other, TerraformError::Start { engine, source })
            })?;
        for warning in printed.warnings {
            if !self.result.warnings.contains(&warning) {
                self.result.warnings.push(warning);
            }
        }
        if status.success() {
            return Ok(printed.output);
        }
        let mut failure = if printed.errors.is_empty() {
            let call = format!("`{engine} {}` failed ({status})", arguments[0]);
            Failure::from_errors(
                &[format!("{call}\n{}", printed.stderr.trim())],
                Cause::Other,
            )
        } else {
            Failure::from_errors(&printed.errors, Cause::Reported)
        };
        if let Err(interrupted) = interrupt.check() {
            failure.message = format!("{}\n\n{}", interrupted.message, failure.message);
            failure.cause = interrupted.cause;
        }
        Err(failure)
    }

    fn follow(&self, mut child: Child, is_log: bool) -> io::Result<(ExitStatus, Printed)> {
        let (Some(mut stdout), Some(mut stderr)) = (child.stdout.take(), child.stderr.take())
        else {
            return Err(io::ErrorKind::BrokenPipe.into());
        };
        let mut printed = Printed::default();
        let mut errors = Vec::new();
        thread::scope(|scope| {
            scope.spawn(|| stderr.read_to_end(&mut errors));
            if !is_log {
                return stdout.read_to_end(&mut printed.output).map(drop);
            }
            BufReader::new(stdout).split(b'\n').try_for_each(|line| {
                self.note(
                    &serde_json::from_slice(&line?).unwrap_or_default(),
                    &mut printed,
                );
                Ok(())
            })
        })?;
        printed.stderr = String::from_utf8_lossy(&errors).into();
        Ok((child.wait()?, printed))
    }

    /// An event's own message is not passed on: it holds the object's id, which may be a secret.
    fn note(&self, event: &Value, printed: &mut Printed) {
        let hook = &event["hook"];
        let (address, action) = (text(&hook["resource"]["addr"]), text(&hook["action"]));
        let seconds = &hook["elapsed_seconds"];
        match text(&event["type"]) {
            "diagnostic" if event["@level"] == "error" => {
                printed.errors.push(describe(&event["diagnostic"]));
            }
            "diagnostic" => printed.warnings.push(describe(&event["diagnostic"])),
            _ if action == "read" => {}
            "apply_start" => self.say(&format!("{address}: {action}")),
            "apply_progress" => self.say(&format!("{address}: still at it after {seconds}s")),
            _ => {}
        }
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// Without the snippet, whose source line and values may be secrets.
fn describe(diagnostic: &Value) -> String {
    let mut heading = text(&diagnostic["summary"]).to_owned();
    if let Some(address) = diagnostic["address"].as_str() {
        heading += &format!(", with {address}");
    }
    if let Some(file) = diagnostic["range"]["filename"].as_str() {
        heading += &format!(" ({file}, line {})", diagnostic["range"]["start"]["line"]);
    }
    format!("{heading}\n{}", text(&diagnostic["detail"]))
        .trim()
        .into()
}
