//! What is kept of the log of a plan or an apply, wherever it runs.

use argocd_stack_terraform::events::Event;

use crate::failure::{Cause, Failure};
use crate::interrupt::INTERRUPTED;
use crate::session::Session;

#[derive(Default)]
pub(crate) struct Log {
    errors: Vec<String>,
    warnings: Vec<String>,
}

impl Log {
    /// Keeps a diagnostic, and passes progress on to `say`.
    pub fn take(&mut self, event: Event, say: impl Fn(&str)) {
        match event {
            Event::Diagnostic { diagnostic } => match diagnostic.text() {
                text if diagnostic.severity == "error" => self.errors.push(text),
                text => self.warnings.push(text),
            },
            Event::Work { hook } => match (hook.resource.addr, hook.elapsed_seconds) {
                _ if hook.action == "read" => {}
                (address, None) => say(&format!("{address}: {}", hook.action)),
                (address, Some(time)) => say(&format!("{address}: still at it after {time}s")),
            },
        }
    }
}

impl Session<'_> {
    pub fn warn(&mut self, warning: String) {
        if !self.result.warnings.contains(&warning) {
            self.result.warnings.push(warning);
        }
    }

    /// Keeps the warnings of a call that has ended. `plain_error` is there if it failed, and counts
    /// if the engine reported no error of its own.
    pub fn conclude(&mut self, log: Log, plain_error: Option<String>) -> Result<(), Failure> {
        log.warnings.into_iter().for_each(|it| self.warn(it));
        let failure = match plain_error {
            None => return Ok(()),
            Some(error) if log.errors.is_empty() => Cause::Other.unless_recognised(&[error]),
            Some(_) => Cause::Reported.unless_recognised(&log.errors),
        };
        if self.run.interrupt.check().is_err() {
            return Err(Cause::Interrupted.with(format!("{INTERRUPTED}\n\n{}", failure.message)));
        }
        Err(failure)
    }
}
