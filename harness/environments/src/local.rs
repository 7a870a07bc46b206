//! The calls to a Terraform that runs on this machine.

use std::io::Write;
use std::sync::Mutex;

use argocd_stack_terraform::events;
use argocd_stack_terraform::state::State;

use crate::failure::{ALTERED, Failure, Step};
use crate::log::Log;
use crate::paths::IMPORTS;
use crate::saved;
use crate::session::Session;

/// Held during `init`, because Terraform's plugin cache cannot take two at once.
static INIT: Mutex<()> = Mutex::new(());

impl Session<'_> {
    pub fn init_locally(&mut self) -> Step {
        self.retrying(|it| {
            let _turn = INIT.lock();
            it.call(&["init", "-no-color"]).map(drop)
        })
    }

    /// Saves a plan and returns its digest. The imports are written as blocks, so that they are
    /// guarded and shown as part of the plan.
    pub fn plan_locally(&mut self) -> Step<String> {
        // Terraform keeps the mode of a file that it writes over.
        saved::private(&self.saved.plan())?;
        let file = self.terraform.directory().join(IMPORTS);
        saved::remove(&file)?;
        if !self.imports().is_empty() {
            saved::private(&file)?.write_all(self.imports().as_bytes())?;
        }
        let out = format!("-out={}", self.saved.plan().display());
        let mut arguments = vec!["plan", "-json", &out];
        arguments.extend(self.run.options.destroy.then_some("-destroy"));
        let planned = self.retrying(|it| it.call(&arguments));
        saved::remove(&file)?;
        planned.and_then(|_| Ok(self.saved.plan_digest()?))
    }

    pub fn show_locally(&mut self, digest: &str) -> Step<Vec<u8>> {
        if !self.saved.plan_digest().is_ok_and(|it| it == digest) {
            return Err(Failure::stale(ALTERED));
        }
        let plan = self.saved.plan();
        self.retrying(|it| it.call(&["show", "-json", "-no-color", &plan.to_string_lossy()]))
    }

    pub fn apply_locally(&mut self) -> Step {
        let plan = self.saved.plan();
        self.call(&["apply", "-json", &plan.to_string_lossy()])
            .map(drop)
    }

    pub fn local_state_version(&mut self) -> Step<String> {
        let text = self.retrying(|it| it.call(&["state", "pull"]))?;
        let state = State::parse(&text).unwrap_or_default().json;
        Ok(match state["serial"].as_u64() {
            Some(serial @ 1..) => format!("{} {serial}", state["lineage"]),
            _ => String::new(),
        })
    }

    /// Returns standard output. That of a plan or an apply is a log, which is read as it comes.
    pub fn call(&mut self, arguments: &[&str]) -> Step<Vec<u8>> {
        let mut log = Log::default();
        let say = self.voice();
        let on_event = |event| log.take(event, &say);
        let interrupt = &self.run.interrupt;
        let output = interrupt.supervise(&self.terraform, arguments, |call| match arguments {
            ["plan" | "apply", ..] => events::follow(call, on_event),
            _ => call.wait_with_output(),
        })?;
        let (engine, verb, status) = (self.terraform.engine(), arguments[0], output.status);
        let stderr = String::from_utf8_lossy(&output.stderr);
        let error = || format!("`{engine} {verb}` failed ({status})\n{}", stderr.trim());
        self.conclude(log, (!status.success()).then(error))?;
        Ok(output.stdout)
    }
}
