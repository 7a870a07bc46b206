//! Checks a directory's saved plan again, and applies it.

use std::collections::BTreeMap;

use argocd_stack_guard::{Action, Change, Report};

use crate::digests::{self, Digests, first_difference};
use crate::failure::{Cause, Failure, STATE_CHANGED, Step};
use crate::outcome::{DirectoryResult, EnvironmentResult, Status};
use crate::plan::PLANNED_AGAIN;
use crate::saved::{Content, Record};
use crate::session::Session;

const NO_OK: &str = "Nobody gave the OK, so it was not applied.";
const NOT_SAVED: &str =
    "It depends on what an earlier directory has changed: run `argocd-stack plan`.";
const DESTROYS: &str = "The saved plan destroys everything: pass --destroy to apply it.";
const DOES_NOT_DESTROY: &str = "The saved plan is no destroy: run `argocd-stack plan --destroy`.";
const PARTWAY: &str = "The connection failed partway, and";
const APPLIED: &str = "Its plan is already applied.";

impl Session<'_> {
    /// Checks that the saved plan is current. The guard judges again, since approvals may have changed.
    pub fn review(&mut self) -> Step {
        let record = self.saved.record()?;
        let (destroy, is_applied) = (
            self.run.options.destroy,
            matches!(record.content, Content::Applied),
        );
        if record.destroy != destroy && (destroy || !is_applied) {
            return Err(Cause::Stale.with(if record.destroy {
                DESTROYS
            } else {
                DOES_NOT_DESTROY
            }));
        }
        if let Some(remote) = self.remote
            && self.attach(remote, &record)?
        {
            return self.note_applied(record);
        }
        self.say("checking the saved plan");
        if record.provisional {
            self.result.provisional = true;
            self.result.end(Status::Waiting, PLANNED_AGAIN);
        }
        match self.init() {
            // Terragrunt cannot initialise without the outputs that it waits for.
            Err(_) if matches!(record.content, Content::Waiting) => {}
            outcome => outcome?,
        }
        self.check_code(&record.code)?;
        let plans_late = record.provisional && !self.run.options.saved_only;
        if plans_late && let Some(name) = digests::first_unset_variable(&record.settings) {
            return Err(Cause::Stale.with(format!(
                "It has to be planned again, and {name} was set for `plan`: set it for `apply` too."
            )));
        }
        match &record.content {
            Content::Changes { digest } => self.show(digest).and_then(|json| self.judge(&json))?,
            Content::Nothing { .. } if record.provisional => {}
            Content::Nothing { state } if *state != self.state_version()? => {
                return Err(Failure::stale(STATE_CHANGED));
            }
            Content::Nothing { .. } => self.schedule_drift()?,
            Content::Applied => self.result.end(Status::Unchanged, APPLIED),
            Content::Waiting => {}
        }
        Ok(())
    }

    /// Applies the reviewed plan. A provisional one is made again first, and needs a new OK.
    pub fn carry_out(&mut self, mut agreed: bool) -> Step {
        if agreed && self.result.provisional {
            if self.run.options.saved_only {
                return Err(Cause::Skipped.with(NOT_SAVED));
            }
            self.say("planning, now that the directories before it are applied");
            *self.result = DirectoryResult::new(&self.directory.path);
            self.plan_and_save(&[])?;
            let shown = EnvironmentResult::new(self.environment, vec![self.result.clone()]);
            agreed = self.result.status != Status::Planned || self.run.ask(vec![shown]);
        }
        match self.result.status {
            _ if !agreed => (self.run.interrupt.check()).and(Err(Cause::Skipped.with(NO_OK))),
            Status::Planned => self.apply(),
            Status::Unchanged => self.schedule_drift(),
            _ => Ok(()),
        }
    }

    fn check_code(&self, planned: &Digests) -> Step {
        let current = digests::of_code(self.run.config, self.environment, self.directory)?;
        first_difference(planned, &current).map_or(Ok(()), |path| {
            let reason = format!("The code has changed since this plan was made ({path})");
            Err(Failure::stale(reason))
        })
    }

    fn apply(&mut self) -> Step {
        let record = self.saved.record()?;
        let agreed = self.result.report.clone().unwrap_or_default();
        let apply = |it: &mut Self| match it.remote {
            Some(remote) => it.apply_remotely(remote),
            None => it.apply_locally(),
        };
        let cause = |outcome: &Step| outcome.as_ref().err().map(|it| it.cause);
        let mut was_cut_off = false;
        self.say("applying");
        self.retrying(|it| {
            it.check_code(&record.code)?;
            let mut outcome = apply(it);
            // An apply that got partway has outdated its own plan. A runner applies no other plan.
            if was_cut_off && it.remote.is_none() && cause(&outcome) == Some(Cause::Stale) {
                it.plan_the_rest(&record, &agreed)?;
                if it.result.status == Status::Unchanged {
                    return Ok(());
                }
                outcome = apply(it);
            }
            was_cut_off |= cause(&outcome) == Some(Cause::Connection);
            outcome
        })?;
        self.result.report = Some(agreed);
        self.note_applied(record)
    }

    fn note_applied(&mut self, mut record: Record) -> Step {
        self.result.status = Status::Applied;
        record.settings.clear();
        record.job = None;
        (record.provisional, record.content) = (false, Content::Applied);
        self.saved.keep(&record)
    }

    /// Plans what a broken apply left, and fails if that is more than the operator agreed to.
    fn plan_the_rest(&mut self, record: &Record, agreed: &Report) -> Step {
        if let Some(name) = first_difference(&record.settings, &self.settings()) {
            let reason = format!("{PARTWAY} {name} is not as it was for `plan`");
            return Err(Failure::stale(reason));
        }
        self.say("planning what the failed apply left");
        self.plan_and_save(&[])?;
        let agreed = agreed.resources.iter().map(|it| (&it.address, it.action));
        let agreed = BTreeMap::from_iter(agreed);
        // A half-created object is replaced, and a half-replaced one may need any action.
        let is_agreed = |change: &Change| match agreed.get(&change.address) {
            Some(Action::Replace) => true,
            Some(Action::Create) => matches!(change.action, Action::Create | Action::Replace),
            action => action == Some(&change.action),
        };
        match &self.result.report {
            Some(rest) if !rest.blocked && rest.resources.iter().all(is_agreed) => Ok(()),
            _ => Err(Failure::stale(format!(
                "{PARTWAY} the rest needs more than was agreed"
            ))),
        }
    }
}
