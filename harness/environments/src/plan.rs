//! Plans a directory, checks the plan and saves it.

use argocd_stack_terraform::Engine;

use crate::digests;
use crate::failure::{Cause, Failure, Step};
use crate::outcome::{DirectoryResult, Status};
use crate::remote;
use crate::saved::{Content, Record};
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
        let commit = self.remote.map(|_| self.commit(&code)).transpose()?;
        let planned = initialised.and_then(|()| match self.remote.zip(commit.as_deref()) {
            Some((remote, commit)) => self.plan_remotely(remote, commit),
            None => self.plan_locally(),
        });
        let content = match planned {
            Ok(digest) => self.accept(digest, earlier)?,
            Err(failure) => self.postpone(failure, earlier)?,
        };
        self.saved.keep(&Record {
            code,
            settings: self.settings(),
            provisional: self.result.provisional,
            content,
            destroy: self.run.options.destroy,
            commit,
            job: None,
        })
    }

    pub fn judge(&mut self, json: &[u8]) -> Step {
        let mut report = argocd_stack_guard::check(json, &self.environment.policy)?;
        if self.remote.is_some() {
            remote::hide_earlier_values(&mut report);
        }
        self.result.status = match (report.blocked, report.has_changes) {
            (true, _) => Status::Blocked,
            (_, true) => Status::Planned,
            _ => Status::Unchanged,
        };
        self.result.report = Some(report);
        Ok(())
    }

    /// Judges a new plan. It is provisional if it may have read outputs that are about to change.
    fn accept(&mut self, digest: String, earlier: &[DirectoryResult]) -> Step<Content> {
        let json = &self
            .show(&digest)
            .or_else(|failure| (self.saved.discard().map_err(Into::into)).and(Err(failure)))?;
        let reads = |kind| String::from_utf8_lossy(json).contains(&format!(r#""type":"{kind}""#));
        let mut reports = earlier.iter().flat_map(|it| &it.report);
        let outputs_change = reports.any(|it| !it.outputs.is_empty());
        self.result.provisional = (outputs_change || earlier.iter().any(|it| it.provisional))
            && (self.is_terragrunt() || OUTPUT_READERS.into_iter().any(reads));
        self.result.message = self.result.provisional.then(|| PLANNED_AGAIN.into());
        self.judge(json)?;
        if self.result.status == Status::Unchanged {
            self.discard()?;
            return self.state_version().map(|state| Content::Nothing { state });
        }
        Ok(Content::Changes { digest })
    }

    /// Leaves a failed plan to `apply`, if it may only lack what an earlier directory will create.
    fn postpone(&mut self, failure: Failure, earlier: &[DirectoryResult]) -> Step<Content> {
        self.saved.discard()?;
        let Failure { cause, message } = &failure;
        match cause {
            _ if !earlier.iter().any(DirectoryResult::is_pending) => return Err(failure),
            // A Job has validated the code itself.
            Cause::Reported if self.remote.is_some() => {}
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
        self.remote.is_none() && self.terraform.engine() == Engine::Terragrunt
    }
}
