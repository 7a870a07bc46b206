//! Plans a directory, checks the plan and saves it.

use std::io::Write;

use argocd_stack_terraform::Engine;

use crate::digests;
use crate::failure::{Cause, Failure, Step};
use crate::outcome::{DirectoryResult, Status};
use crate::paths::IMPORTS;
use crate::saved::{self, Content, Record};
use crate::session::Session;

const OUTPUT_READERS: [&str; 2] = ["terraform_remote_state", "tfe_outputs"];
pub(crate) const PLANNED_AGAIN: &str =
    "It depends on what an earlier directory changes, so apply will plan and check it again.";

impl Session<'_> {
    /// `earlier` has the results of the directories before it, unless they are already applied.
    pub fn plan_and_save(&mut self, earlier: &[DirectoryResult]) -> Step {
        self.saved.discard()?;
        let initialised = self.init();
        let code = digests::of_code(self.run.config, self.environment, self.directory)?;
        let content = match initialised.and_then(|()| self.make_plan()) {
            Ok(json) => self.accept(&json, earlier)?,
            Err(failure) => self.postpone(failure, earlier)?,
        };
        self.saved.keep(&Record {
            code,
            settings: digests::of_settings(),
            provisional: self.result.provisional,
            content,
        })
    }

    /// The saved plan, as JSON.
    pub fn show(&mut self) -> Step<Vec<u8>> {
        let plan = self.saved.plan();
        self.retrying(|it| it.call(&["show", "-json", "-no-color", &plan.to_string_lossy()]))
    }

    pub fn judge(&mut self, json: &[u8]) -> Step {
        let report = argocd_stack_guard::check(json, &self.environment.policy)?;
        self.result.status = match (report.blocked, report.has_changes) {
            (true, _) => Status::Blocked,
            (_, true) => Status::Planned,
            _ => Status::Unchanged,
        };
        self.result.report = Some(report);
        Ok(())
    }

    /// The imports are written as blocks, so that they are guarded and shown as part of the plan.
    fn make_plan(&mut self) -> Step<Vec<u8>> {
        // Terraform keeps the mode of a file that it writes over.
        saved::private(&self.saved.plan())?;
        let file = self.terraform.directory().join(IMPORTS);
        saved::remove(&file)?;
        if !self.directory.imports.is_empty() {
            saved::private(&file)?.write_all(self.directory.imports.as_bytes())?;
        }
        let out = format!("-out={}", self.saved.plan().display());
        let planned = self.retrying(|it| it.call(&["plan", "-json", &out]));
        saved::remove(&file)?;
        planned.and_then(|_| self.show())
    }

    /// Judges a new plan. It is provisional if it may have read outputs that are about to change.
    fn accept(&mut self, json: &[u8], earlier: &[DirectoryResult]) -> Step<Content> {
        let reads = |kind| String::from_utf8_lossy(json).contains(&format!(r#""type":"{kind}""#));
        let mut reports = earlier.iter().flat_map(|it| &it.report);
        let outputs_change = reports.any(|it| !it.outputs.is_empty());
        self.result.provisional = (outputs_change || earlier.iter().any(|it| it.provisional))
            && (self.is_terragrunt() || OUTPUT_READERS.into_iter().any(reads));
        self.result.message = self.result.provisional.then(|| PLANNED_AGAIN.into());
        self.judge(json)?;
        if self.result.status == Status::Unchanged {
            return self.state_version().map(|state| Content::Nothing { state });
        }
        let digest = self.saved.plan_digest()?;
        Ok(Content::Changes { digest })
    }

    /// Leaves a failed plan to `apply`, if it may only lack what an earlier directory will create.
    fn postpone(&mut self, failure: Failure, earlier: &[DirectoryResult]) -> Step<Content> {
        self.saved.discard()?;
        let Failure { cause, message } = &failure;
        match cause {
            _ if !earlier.iter().any(DirectoryResult::is_pending) => return Err(failure),
            // Code that is invalid stays so, whatever is applied before it.
            Cause::Reported if self.call(&["validate", "-no-color"]).is_ok() => {}
            // Terragrunt stops before Terraform starts.
            Cause::Other if self.is_terragrunt() && message.contains("dependency") => {}
            _ => return Err(failure),
        }
        let message = format!("{PLANNED_AGAIN} For now, planning fails:\n{message}");
        self.result.provisional = true;
        self.result.end(Status::Waiting, message);
        Ok(Content::Waiting)
    }

    fn is_terragrunt(&self) -> bool {
        self.terraform.engine() == Engine::Terragrunt
    }
}
