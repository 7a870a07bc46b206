//! Starts and stops a directory's Jobs, and keeps its CronJob.

use argocd_stack_contract::object::Object;
use k8s_openapi::api::batch::v1::{CronJob, Job};
use serde_json::json;

use super::history::{Attempt, number};
use super::manifests::Task;
use super::{DIRECTORY, LABEL, Remote, STOPPED};
use crate::failure::{Cause, Step};

/// How many plans and applies of a directory stay, as its history.
const KEPT: usize = 20;

impl Remote<'_> {
    /// Fails while a plan or an apply of the directory runs.
    pub fn check_idle(&self) -> Step {
        self.ended_attempts().map(drop)
    }

    /// Starts the next Job and returns its name. The names are numbered, so of two callers who
    /// both found the directory idle, only one can create it.
    pub(super) fn start(&self, task: &Task, by: &str) -> Step<String> {
        let mut earlier = self.ended_attempts()?;
        if let Some(other) = earlier
            .iter()
            .find(|it| !["", &task.directory].contains(&it.job.annotation(DIRECTORY)))
        {
            return Err(Cause::Other.with(format!(
                "The state {} belongs to the repository's directory {}, not to {}. Give this runner another namespace. If the directory has only moved, delete the Jobs with the label {}.",
                self.name, other.job.annotation(DIRECTORY), task.directory, self.selector(),
            )));
        }
        if task.verb == "plan" {
            self.remove_plan()?;
        }
        let last = earlier.iter().map(|it| number(&it.job)).max();
        let name = format!("{}-{}", self.name, last.unwrap_or_default() + 1);
        let job = serde_json::to_value(self.job(&name, task, by))?;
        if !self.ask(self.target.create::<Job>(&job))? {
            self.check_idle()?;
            return Err(Cause::Other.with(format!(
                "There is a Job {name} already, which is no run of this directory: remove it."
            )));
        }
        // The last apply stays in any case, since it tells whether the state has changed.
        if let Some(position) = earlier.iter().rposition(|it| it.verb() == "apply") {
            earlier.remove(position);
        }
        for old in earlier.iter().rev().skip(KEPT - 2) {
            // The new Job matters more, and the next run tries again.
            let _ = self.ask(self.target.delete(&old.job));
        }
        Ok(name)
    }

    /// Has Kubernetes delete the Job's pod, which then stops gracefully, and keeps the Job.
    /// Returns false if the Job has changed since it was read.
    pub(super) fn stop(&self, job: &Job, reason: &str) -> Step<bool> {
        let patch = json!({
            "metadata": { "annotations": { STOPPED: reason } },
            "spec": { "activeDeadlineSeconds": 1 },
        });
        self.ask(self.target.patch(job, patch))
    }

    /// Has the CronJob plan this commit from now on. It is removed if none is wanted.
    pub(super) fn schedule(&self, task: &Task) -> Step {
        let name = format!("{}-drift", self.name);
        let schedule = self
            .settings
            .drift_schedule
            .as_ref()
            .filter(|_| !task.destroy);
        let wanted = schedule.map(|it| serde_json::to_value(self.cron_job(&name, task, it)));
        let wanted = wanted.transpose()?;
        // Its controller writes its status at any time, which fails our write.
        for _ in 0..5 {
            let done = match (self.ask(self.cluster().get::<CronJob>(&name))?, &wanted) {
                (Some(found), Some(_)) if found.label(LABEL) != self.name => break,
                (Some(found), Some(wanted)) => {
                    self.ask(self.target.patch(&found, wanted.clone()))?
                }
                (None, Some(wanted)) => self.ask(self.target.create::<CronJob>(wanted))?,
                (Some(found), None) if found.label(LABEL) == self.name => {
                    self.ask(self.target.delete(&found))?
                }
                (_, None) => true,
            };
            if done {
                return Ok(());
            }
        }
        Err(Cause::Other.with(format!(
            "Cannot write the CronJob {name} for drift_schedule, since something else does: remove it."
        )))
    }

    fn ended_attempts(&self) -> Step<Vec<Attempt>> {
        let mut attempts = self.attempts()?;
        // A drift check takes no lock.
        attempts.retain(|it| it.verb() != "drift");
        match attempts.iter().find(|it| it.is_running()) {
            Some(running) => Err(Cause::Locked.with(format!(
                "Another run holds this directory's lock.\nWho: {}\nFollow it with: {}",
                running.describe(),
                self.log_command(running.job.name()),
            ))),
            None => Ok(attempts),
        }
    }
}
