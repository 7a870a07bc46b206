//! A plan and an apply as Jobs.

use argocd_stack_contract::object::Object;
use serde::Deserialize;

use super::follow::{Ending, Follower};
use super::history::{INVALID, REFUSED};
use super::locks::Lock;
use super::manifests::Task;
use super::{DIGEST, Remote};
use crate::failure::{ALTERED, Cause, Failure, Step};
use crate::log::Log;
use crate::saved::{Content, Record};
use crate::session::Session;

/// The lines of `job.sh` itself start so.
const OWN_LINE: &str = "argocd-stack: ";
const SAVED: &str = "saved the plan ";

/// The events whose message holds only addresses and counts.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Summary {
    #[serde(alias = "resource_drift", alias = "change_summary")]
    PlannedChange {
        #[serde(rename = "@message")]
        message: String,
    },
}

impl Session<'_> {
    /// Has a Job save a plan, and returns the digest that the Job printed.
    pub fn plan_remotely(&mut self, remote: &Remote, commit: &str) -> Step<String> {
        let mut task = self.task("plan", commit)?;
        let asked = self.run.options.unlock.clone();
        let digest = self.retrying(|it| {
            let mut outcome = it
                .start(remote, &task)
                .and_then(|job| it.follow(remote, &job)?);
            if let Some(lock) = outcome.as_ref().err().and_then(Lock::named_in)
                && asked.as_ref() == Some(&lock.id)
                // Only a lock whose Job has ended can be released, never a colleague's live one.
                && remote.explain_left(&lock, &it.environment.name).is_some()
            {
                task.unlock = lock.id;
                outcome = it
                    .start(remote, &task)
                    .and_then(|job| it.follow(remote, &job)?);
                task.unlock.clear();
            }
            outcome.map_err(|failure| it.unless_left(remote, failure))
        })?;
        digest.ok_or_else(|| {
            Cause::Other.with("The Job's log is lost, and with it the plan's digest: plan again.")
        })
    }

    /// Has a Job apply the plan with the recorded digest, at the recorded commit.
    pub fn apply_remotely(&mut self, remote: &Remote) -> Step {
        let mut record = self.saved.record()?;
        let (Content::Changes { digest }, Some(commit)) = (&record.content, &record.commit) else {
            return Err(Failure::stale(ALTERED));
        };
        let task = Task {
            digest: digest.clone(),
            ..self.task("apply", commit)?
        };
        remote.check_idle()?;
        // Another run may have applied or replaced the plan while this one waited.
        remote.read_plan(digest)?;
        // This comes first, since nobody may be here when the Job ends.
        self.schedule_drift()?;
        let job = self.start(remote, &task)?;
        record.job = Some(job.clone());
        self.saved.keep(&record)?;
        self.see_through(remote, &job)
    }

    /// Follows the apply that an earlier command started here. Returns false if there is none.
    pub fn attach(&mut self, remote: &Remote, record: &Record) -> Step<bool> {
        let (Some(job), Content::Changes { digest }) = (&record.job, &record.content) else {
            return Ok(false);
        };
        // The name of a deleted Job is given out again, so only the plan's digest tells that it is ours.
        if remote
            .attempt(job)?
            .is_none_or(|it| it.job.annotation(DIGEST) != digest)
        {
            return Ok(false);
        }
        self.say(&format!("attaching to Job {job}"));
        self.see_through(remote, job).map(|()| true)
    }

    /// Makes the recorded commit the one that a runner's drift checks plan.
    pub fn schedule_drift(&self) -> Step {
        match self.remote.zip(self.saved.record()?.commit) {
            Some((remote, commit)) => remote.schedule(&self.task("drift", &commit)?),
            None => Ok(()),
        }
    }

    fn task(&self, verb: &'static str, commit: &str) -> Step<Task> {
        Ok(Task {
            verb,
            commit: commit.into(),
            directory: self.path_in_repository()?,
            imports: self.imports().into(),
            destroy: self.run.options.destroy,
            ..Task::default()
        })
    }

    fn start(&self, remote: &Remote, task: &Task) -> Step<String> {
        let user = remote.ask(remote.cluster().user()).unwrap_or_default();
        self.run.interrupt.check()?;
        let job = remote.start(task, &self.user(user))?;
        self.say(&format!("started Job {job}"));
        Ok(job)
    }

    /// Follows an apply. Once it has failed, there is nothing to attach to any more.
    fn see_through(&mut self, remote: &Remote, job: &str) -> Step {
        let Err(failure) = self.follow(remote, job)? else {
            return Ok(());
        };
        self.saved.keep(&Record {
            job: None,
            ..self.saved.record()?
        })?;
        Err(self.unless_left(remote, failure))
    }

    /// Waiting cannot help if the lock's holder has ended, so that failure is not tried again.
    fn unless_left(&self, remote: &Remote, failure: Failure) -> Failure {
        let lock = Lock::named_in(&failure);
        let left = lock.and_then(|it| remote.explain_left(&it, &self.environment.name));
        left.map_or(failure, |message| Cause::Other.with(message))
    }

    /// The inner result is the Job's, with the digest of any plan that it saved.
    fn follow(&mut self, remote: &Remote, job: &str) -> Step<Step<Option<String>>> {
        let (say, interrupt) = (&self.voice(), &self.run.interrupt);
        let (mut log, mut plain, mut digest) = (Log::default(), Vec::new(), None);
        let ending = Follower {
            remote,
            job,
            interrupt,
            say,
        }
        .follow(|line| {
            if let Some(own) = line.strip_prefix(OWN_LINE) {
                digest = own.strip_prefix(SAVED).map(String::from).or(digest.take());
                plain.clear();
                say(own);
            } else if !line.starts_with('{') {
                plain.push(line.to_owned());
                say(line);
            } else if let Ok(event) = serde_json::from_str(line) {
                log.take(event, say);
            } else if let Ok(Summary::PlannedChange { message }) = serde_json::from_str(line) {
                say(&message);
            }
        })?;
        Ok(ending.and_then(|it| {
            self.judge_ending(remote, &it, log, &plain.join("\n"))
                .map(|()| digest)
        }))
    }

    fn judge_ending(&mut self, remote: &Remote, ending: &Ending, log: Log, printed: &str) -> Step {
        let (attempt, job) = (&ending.attempt, ending.attempt.job.name());
        let ended = attempt.container().and_then(|it| it.terminated.as_ref());
        let how = match (
            ending.exit_code,
            ended.filter(|it| it.reason.as_deref() != Some("Error")),
        ) {
            (Some(0), _) => return self.conclude(log, None),
            (Some(REFUSED), _) if attempt.verb() == "apply" => return Err(Failure::stale(ALTERED)),
            // Such as OOMKilled, or StartError for an image without a shell.
            (_, Some(ended)) => Vec::from_iter(
                [&ended.reason, &ended.message]
                    .into_iter()
                    .flatten()
                    .cloned(),
            )
            .join(": "),
            (None | Some(137), _) => "it was killed".into(),
            (Some(code), _) => format!("exit status {code}"),
        };
        let error = format!("Job {job} failed ({how})\n{}", printed.trim());
        self.conclude(log, Some(error.trim().into()))
            .map_err(|failure| {
                if ending.exit_code == Some(INVALID) {
                    return Cause::Other.with(failure.message);
                }
                let left = remote
                    .lock_of(attempt)
                    .and_then(|it| remote.explain_left(&it, &self.environment.name));
                left.map(|it| Cause::Other.with(format!("{}\n\n{it}", failure.message)))
                    .unwrap_or(failure)
            })
    }
}
