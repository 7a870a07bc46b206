//! The work in one directory: its calls to Terraform, their retries, and its progress.

use std::sync::Mutex;

use argocd_stack_terraform::Terraform;
use argocd_stack_terraform::events::{self, Event};
use argocd_stack_terraform::state::State;

use crate::environment::{Directory, Environment};
use crate::failure::{Cause, Step};
use crate::interrupt::INTERRUPTED;
use crate::outcome::{DirectoryResult, Status};
use crate::run::Run;
use crate::saved::Saved;

const LONGEST_PAUSE: u64 = 30;
/// Held during `init`, because Terraform's plugin cache cannot take two at once.
static INIT: Mutex<()> = Mutex::new(());

pub(crate) struct Session<'a> {
    pub run: &'a Run<'a>,
    pub environment: &'a Environment,
    pub directory: &'a Directory,
    pub terraform: Terraform,
    pub saved: Saved,
    pub result: &'a mut DirectoryResult,
}

impl Session<'_> {
    pub fn work(
        run: &Run,
        environment: &Environment,
        directory: &Directory,
        step: impl FnOnce(&mut Session) -> Step,
    ) -> DirectoryResult {
        let (root, path) = (&run.config.root, &directory.path);
        let mut result = DirectoryResult::new(path);
        let terraform = Terraform::new(&root.join(path), run.options.engine.or(environment.engine));
        let outcome = terraform.map_err(Into::into).and_then(|terraform| {
            step(&mut Session {
                run,
                environment,
                directory,
                terraform,
                saved: Saved::new(root, &environment.name, path),
                result: &mut result,
            })
        });
        outcome.unwrap_or_else(|failure| result.end(failure.status(), failure.message));
        result
    }

    pub fn say(&self, message: &str) {
        let (name, path) = (&self.environment.name, &self.directory.path);
        (self.run.operator).progress(&format!("[{name} {path}] {message}"));
    }

    /// Fails if the run is interrupted, or an earlier directory's status is not good enough.
    pub fn may_follow(&self, upstream: &[DirectoryResult], is_good: fn(Status) -> bool) -> Step {
        self.run.interrupt.check()?;
        let stopped = upstream.iter().find(|it| !is_good(it.status));
        let message = |path| format!("It comes after {path}, which did not succeed.");
        stopped.map_or(Ok(()), |it| Err(Cause::Skipped.with(message(&it.path))))
    }

    pub fn retrying<T>(&mut self, mut attempt: impl FnMut(&mut Self) -> Step<T>) -> Step<T> {
        let retries = self.run.options.retries;
        for retry in 1..=retries {
            let outcome = attempt(self);
            let Some(reason) = outcome.as_ref().err().and_then(|it| it.reason_to_retry()) else {
                return outcome;
            };
            let pause = 2_u64.saturating_pow(retry - 1).min(LONGEST_PAUSE);
            self.say(&format!("{reason}; retry {retry} of {retries} in {pause}s"));
            self.run.interrupt.sleep(pause)?;
        }
        attempt(self)
    }

    pub fn init(&mut self) -> Step {
        self.retrying(|it| {
            let _turn = INIT.lock();
            it.call(&["init", "-no-color"]).map(drop)
        })
    }

    /// A text that differs for each version of the state, and is empty before any apply.
    pub fn state_version(&mut self) -> Step<String> {
        let text = self.retrying(|it| it.call(&["state", "pull"]))?;
        let state = State::parse(&text).unwrap_or_default().json;
        Ok(match state["serial"].as_u64() {
            Some(serial @ 1..) => format!("{} {serial}", state["lineage"]),
            _ => String::new(),
        })
    }

    /// Returns standard output. That of a plan or an apply is a log, which is read as it comes.
    pub fn call(&mut self, arguments: &[&str]) -> Step<Vec<u8>> {
        let (mut errors, mut warnings) = (Vec::new(), self.result.warnings.clone());
        let on_event = |event| match event {
            Event::Diagnostic { diagnostic } => match diagnostic.text() {
                text if diagnostic.severity == "error" => errors.push(text),
                text if !warnings.contains(&text) => warnings.push(text),
                _ => {}
            },
            Event::Work { hook } => match (hook.resource.addr, hook.elapsed_seconds) {
                _ if hook.action == "read" => {}
                (address, None) => self.say(&format!("{address}: {}", hook.action)),
                (address, Some(time)) => self.say(&format!("{address}: still at it after {time}s")),
            },
        };
        let interrupt = &self.run.interrupt;
        let output = interrupt.supervise(&self.terraform, arguments, |call| match arguments {
            ["plan" | "apply", ..] => events::follow(call, on_event),
            _ => call.wait_with_output(),
        })?;
        self.result.warnings = warnings;
        if output.status.success() {
            return Ok(output.stdout);
        }
        let failure = if errors.is_empty() {
            let (engine, verb, status) = (self.terraform.engine(), arguments[0], output.status);
            let stderr = String::from_utf8_lossy(&output.stderr);
            let error = format!("`{engine} {verb}` failed ({status})\n{}", stderr.trim());
            Cause::Other.unless_recognised(&[error])
        } else {
            Cause::Reported.unless_recognised(&errors)
        };
        if interrupt.check().is_err() {
            return Err(Cause::Interrupted.with(format!("{INTERRUPTED}\n\n{}", failure.message)));
        }
        Err(failure)
    }
}
