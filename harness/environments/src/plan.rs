//! Plans each directory, checks the plan and saves it.

use std::io::Write;

use super::code::Code;
use super::engine::Session;
use super::failure::{Cause, Failure};
use super::outcome::{DirectoryResult, EnvironmentResult, Status};
use super::paths::IMPORTS;
use super::runner::{Runner, is_held_up};
use super::saved::{self, Content, Record};
use super::settings::Settings;
use argocd_stack_guard as guard;
use argocd_stack_terraform::Engine;

const OUTPUT_READERS: [&str; 2] = [
    r#""type":"terraform_remote_state""#,
    r#""type":"tfe_outputs""#,
];
pub(super) const PLANNED_AGAIN: &str =
    "It depends on what an earlier directory changes, so apply will plan and check it again.";

impl Runner<'_> {
    /// Changes no state. A blocked plan is saved too, so that an approval needs no new one.
    pub fn plan(&self) -> Vec<EnvironmentResult> {
        self.by_environment(&self.each(|session, upstream| {
            let _lock = session.lock()?;
            session.saved.discard()?;
            let stops = |status: Status| !status.is_success() && status != Status::Blocked;
            if is_held_up(session, upstream, stops)? {
                return Ok(());
            }
            session.say("planning");
            session.plan_and_save(upstream)
        }))
    }
}

impl Session<'_> {
    /// `pending` are the directories before it, if they are yet to be applied.
    pub(super) fn plan_and_save(&mut self, pending: &[DirectoryResult]) -> Result<(), Failure> {
        self.saved.discard()?;
        let initialised = self.init();
        let code = Code::read(self.runner.config, self.task)?;
        let content = match initialised.and_then(|()| self.make_plan()) {
            Ok(json) => {
                let outputs_change = pending.iter().any(|it| {
                    it.provisional || it.report.as_ref().is_some_and(|it| !it.outputs.is_empty())
                });
                self.result.provisional = outputs_change && self.reads_outputs(&json);
                self.result.message = self.result.provisional.then(|| PLANNED_AGAIN.into());
                self.judge(&json)?;
                match self.result.status {
                    Status::Unchanged => Content::Nothing {
                        state: self.state_version()?,
                    },
                    _ => Content::Changes {
                        digest: self.saved.plan_digest()?,
                    },
                }
            }
            Err(failure) => {
                self.saved.discard()?;
                if !pending.iter().any(DirectoryResult::is_pending)
                    || !self.may_lack_inputs(&failure)
                {
                    return Err(failure);
                }
                let message = format!(
                    "{PLANNED_AGAIN} For now, planning fails:\n{}",
                    failure.message
                );
                self.result.provisional = true;
                self.result.end(Status::Waiting, message);
                Content::Waiting
            }
        };
        Ok(self.saved.keep(&Record {
            code,
            settings: Settings::current(),
            provisional: self.result.provisional,
            content,
        })?)
    }

    /// The saved plan, as JSON.
    pub(super) fn show(&mut self) -> Result<Vec<u8>, Failure> {
        let plan = self.saved.plan();
        self.retried(&["show", "-json", "-no-color", &plan.to_string_lossy()])
    }

    pub(super) fn judge(&mut self, json: &[u8]) -> Result<(), Failure> {
        let report = guard::check(json, &self.task.environment.policy);
        let report = report.map_err(|error| Failure::new(Cause::Other, error))?;
        self.result.status = Status::of(&report);
        self.result.report = Some(report);
        Ok(())
    }

    /// As blocks, imports are part of the plan: guarded, shown, and a no-op once done.
    fn make_plan(&mut self) -> Result<Vec<u8>, Failure> {
        self.saved.start_plan()?;
        let (file, imports) = (
            self.terraform.directory().join(IMPORTS),
            &self.task.directory.imports,
        );
        saved::remove(&file)?;
        if !imports.is_empty() {
            saved::private(&file)?.write_all(imports.as_bytes())?;
        }
        let out = format!("-out={}", self.saved.plan().display());
        let planned = self.retried(&["plan", "-json", &out]);
        saved::remove(&file)?;
        planned?;
        self.show()
    }

    fn reads_outputs(&self, json: &[u8]) -> bool {
        let json = String::from_utf8_lossy(json);
        self.terraform.engine() == Engine::Terragrunt
            || OUTPUT_READERS.iter().any(|it| json.contains(it))
    }

    /// Code that is invalid stays so, whatever is applied before it.
    fn may_lack_inputs(&mut self, failure: &Failure) -> bool {
        match failure.cause {
            Cause::Reported => self.call(&["validate", "-no-color"]).is_ok(),
            // Terragrunt stops before Terraform starts.
            Cause::Other => {
                self.terraform.engine() == Engine::Terragrunt
                    && failure.message.contains("dependency")
            }
            _ => false,
        }
    }
}
