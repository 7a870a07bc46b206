//! Checks the saved plans again, asks, and applies them.

use std::collections::BTreeMap;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::thread;

use super::code::Code;
use super::engine::Session;
use super::failure::{Cause, Failure};
use super::interrupt::POLL;
use super::outcome::{DirectoryResult, EnvironmentResult, Status};
use super::plan::PLANNED_AGAIN;
use super::runner::{Runner, is_held_up};
use super::saved::{Content, Record};
use super::settings::Settings;
use argocd_stack_guard::{Action, Report};

const NO_OK: &str = "Nobody gave the OK, so it was not applied.";

impl Runner<'_> {
    pub fn apply(&self) -> Vec<EnvironmentResult> {
        let stops = |status: Status| !status.is_success();
        // Held from the check to the end, so that no other run can exchange a plan in between.
        let locks = Mutex::new(Vec::new());
        let checked = self.each(|session, upstream| {
            if !is_held_up(session, upstream, stops)? {
                let lock = session.lock()?;
                locks
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .push(lock);
                session.review()?;
            }
            Ok(())
        });
        let is_due = |it: &DirectoryResult| it.status.is_success() && it.is_pending();
        let agreed = checked.iter().any(is_due) && self.ask(self.by_environment(&checked));
        self.by_environment(&self.each(|session, upstream| {
            let own = checked.iter().find(|it| it.path == session.result.path);
            session.result = own.expect("every directory is checked").clone();
            if !is_due(&session.result) || is_held_up(session, upstream, stops)? {
                return Ok(());
            }
            if !agreed {
                session.result.end(Status::Skipped, NO_OK);
                return Ok(());
            }
            if session.result.provisional {
                session.plan_late()?;
            }
            match session.result.status {
                Status::Planned => session.apply(),
                _ => Ok(()),
            }
        }))
    }

    /// On a thread of its own, since Ctrl-C does not end a read from the terminal.
    fn ask(&self, plans: Vec<EnvironmentResult>) -> bool {
        let _turn = self.prompt.lock().unwrap_or_else(PoisonError::into_inner);
        let (sender, receiver) = mpsc::channel();
        let operator = self.operator.clone();
        if self.interrupt.check().is_ok() {
            thread::spawn(move || sender.send(operator.confirm(&plans)));
        }
        while self.interrupt.check().is_ok() {
            match receiver.recv_timeout(POLL) {
                Err(RecvTimeoutError::Timeout) => {}
                answer => return answer == Ok(true),
            }
        }
        false
    }
}

impl Session<'_> {
    /// The guard judges anew, since an approval may have come or expired.
    fn review(&mut self) -> Result<(), Failure> {
        let record = self.saved.record()?;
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
        let plans_late = record.provisional && !self.runner.options.saved_only;
        if plans_late && let Some(name) = record.settings.first_variable_now_unset() {
            let message = format!(
                "It has to be planned again, and {name} was set for `plan`: set it for `apply` too."
            );
            return Err(Failure::new(Cause::Stale, message));
        }
        match record.content {
            Content::Changes { digest } => {
                if self.saved.plan_digest().ok() != Some(digest) {
                    return Err(Failure::stale(
                        "The saved plan is not the one that was checked",
                    ));
                }
                let json = self.show()?;
                self.judge(&json)?;
            }
            Content::Nothing { state }
                if !record.provisional && state != self.state_version()? =>
            {
                return Err(Failure::stale(
                    "The state has changed since this plan was made",
                ));
            }
            Content::Applied => self
                .result
                .end(Status::Unchanged, "Its plan is already applied."),
            _ => {}
        }
        Ok(())
    }

    fn check_code(&self, planned: &Code) -> Result<(), Failure> {
        match planned.first_difference(&Code::read(self.runner.config, self.task)?) {
            Some(path) => Err(Failure::stale(&format!(
                "The code has changed since this plan was made ({path})"
            ))),
            None => Ok(()),
        }
    }

    /// A new plan needs a new OK.
    fn plan_late(&mut self) -> Result<(), Failure> {
        if self.runner.options.saved_only {
            let message =
                "It depends on what an earlier directory has changed: run `argocd-stack plan`.";
            self.result.end(Status::Skipped, message);
            return Ok(());
        }
        self.say("planning, now that the directories before it are applied");
        self.result = DirectoryResult::new(&self.task.directory.path);
        self.plan_and_save(&[])?;
        let shown = EnvironmentResult::new(self.task.environment, vec![self.result.clone()]);
        if self.result.status == Status::Planned && !self.runner.ask(vec![shown]) {
            self.runner.interrupt.check()?;
            self.result.end(Status::Skipped, NO_OK);
        }
        Ok(())
    }

    fn apply(&mut self) -> Result<(), Failure> {
        let Record { code, settings, .. } = self.saved.record()?;
        let agreed = self.result.report.clone().unwrap_or_default();
        let plan = self.saved.plan();
        let arguments = ["apply", "-json", &plan.to_string_lossy()];
        let mut cut_off = false;
        self.say("applying");
        self.runner.retrying(self.task, || {
            self.check_code(&code)?;
            let mut outcome = self.call(&arguments);
            // An apply that got partway has outdated its own plan.
            if cut_off && outcome.as_ref().is_err_and(|it| it.cause == Cause::Stale) {
                if let Some(name) = settings.first_now_different() {
                    return Err(Failure::stale(&format!(
                        "The connection failed partway, and {name} is not as it was for `plan`"
                    )));
                }
                self.say("planning what the failed apply left");
                self.plan_and_save(&[])?;
                if self.result.status == Status::Unchanged {
                    return Ok(());
                }
                if !self
                    .result
                    .report
                    .as_ref()
                    .is_some_and(|rest| is_within(rest, &agreed))
                {
                    return Err(Failure::stale(
                        "The connection failed partway, and the rest needs more than was agreed",
                    ));
                }
                outcome = self.call(&arguments);
            }
            cut_off |= outcome
                .as_ref()
                .is_err_and(|it| it.cause == Cause::Connection);
            outcome.map(drop)
        })?;
        self.result.status = Status::Applied;
        self.result.report = Some(agreed);
        Ok(self.saved.keep(&Record {
            code,
            settings: Settings::default(),
            provisional: false,
            content: Content::Applied,
        })?)
    }
}

/// A half-made object is replaced, and a half-replaced one is created or loses its predecessor.
fn is_within(rest: &Report, agreed: &Report) -> bool {
    let agreed: BTreeMap<_, _> = agreed
        .resources
        .iter()
        .map(|it| (&it.address, it.action))
        .collect();
    !rest.blocked
        && rest
            .resources
            .iter()
            .all(|change| match agreed.get(&change.address) {
                Some(Action::Replace) => true,
                Some(Action::Create) => matches!(change.action, Action::Create | Action::Replace),
                action => action == Some(&change.action),
            })
}
