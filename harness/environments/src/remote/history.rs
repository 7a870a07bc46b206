//! A directory's Jobs, which are the only record of its runs.

use argocd_stack_contract::object::Object;
use argocd_stack_token::format_time;
use k8s_openapi::api::batch::v1::Job;
use k8s_openapi::api::core::v1::{ContainerState, Pod};
use serde::Serialize;

use super::{ACTION, BY, COMMIT, Remote, STOPPED};
use crate::environment::Environment;
use crate::failure::Step;

/// Exit codes of `job.sh`.
const DRIFT: i32 = 2;
pub(super) const REFUSED: i32 = 3;
pub(super) const INVALID: i32 = 4;

/// One Job of a runner.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PastRun {
    pub environment: String,
    pub directory: String,
    pub job: String,
    pub started: String,
    /// `plan`, `apply` or `drift`. The first two may have ` --destroy` after them.
    pub action: String,
    pub commit: String,
    /// Who asked for the plan, or approved the apply.
    pub by: Option<String>,
    pub result: String,
    /// The command that prints its log, while its pod exists.
    pub log: Option<String>,
}

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct RunsError(String);

/// A Job and its only pod.
pub(super) struct Attempt {
    pub job: Job,
    pub pod: Option<Pod>,
}

impl Environment {
    /// The runs that the cluster still has, oldest first. There are none without a runner.
    pub fn runs(&self) -> Result<Vec<PastRun>, RunsError> {
        let mut runs = Vec::new();
        let Some(settings) = &self.runner else {
            return Ok(runs);
        };
        for directory in &self.directories {
            let remote = Remote::connect(settings, &self.name, &directory.path);
            let remote = remote.map_err(|it| RunsError(it.message))?;
            let attempts = remote.attempts().map_err(|it| RunsError(it.message))?;
            runs.extend(attempts.iter().map(|it| PastRun {
                environment: self.name.clone(),
                directory: directory.path.clone(),
                job: it.job.name().into(),
                started: it.started(),
                action: it.job.annotation(ACTION).into(),
                commit: it.job.annotation(COMMIT).into(),
                by: Some(it.job.annotation(BY).to_owned()).filter(|it| !it.is_empty()),
                result: it.result().into(),
                log: it.pod.as_ref().map(|_| remote.log_command(it.job.name())),
            }));
        }
        runs.sort_by(|a, b| a.started.cmp(&b.started));
        Ok(runs)
    }
}

impl Remote<'_> {
    /// All Jobs of the directory, oldest first.
    pub(super) fn attempts(&self) -> Step<Vec<Attempt>> {
        let mut jobs: Vec<Job> = self.ask(self.cluster().list(&self.selector()))?;
        let pods: Vec<Pod> = self.ask(self.cluster().list(&self.selector()))?;
        jobs.sort_by_key(|it| (it.created(), number(it)));
        let attempts = jobs.into_iter().map(|job| {
            let is_own = |it: &&Pod| it.label("batch.kubernetes.io/controller-uid") == job.uid();
            let pod = pods.iter().find(is_own).cloned();
            Attempt { job, pod }
        });
        Ok(attempts.collect())
    }

    pub(super) fn attempt(&self, job: &str) -> Step<Option<Attempt>> {
        Ok(self.attempts()?.into_iter().find(|it| it.job.name() == job))
    }

    /// The name of the last Job that may have changed the state.
    pub fn last_apply(&self) -> Step<String> {
        let last = self
            .attempts()?
            .into_iter()
            .rfind(|it| it.verb() == "apply");
        Ok(last.map(|it| it.job.name().into()).unwrap_or_default())
    }
}

/// The number at the end of a Job's name.
pub(super) fn number(job: &Job) -> u64 {
    let last = job.name().rsplit('-').next();
    last.and_then(|it| it.parse().ok()).unwrap_or_default()
}

impl Attempt {
    pub fn verb(&self) -> &str {
        self.job
            .annotation(ACTION)
            .split(' ')
            .next()
            .unwrap_or_default()
    }

    pub fn is_running(&self) -> bool {
        match self.pod.as_ref().and_then(|it| it.status.as_ref()) {
            Some(status) => !matches!(status.phase.as_deref(), Some("Succeeded" | "Failed")),
            // A stopped Job has only `FailureTarget` until a moment after its pod is gone.
            None => !self.is("Complete") && !self.is("Failed") && !self.is("FailureTarget"),
        }
    }

    pub fn container(&self) -> Option<&ContainerState> {
        let statuses = self
            .pod
            .as_ref()?
            .status
            .as_ref()?
            .container_statuses
            .as_ref()?;
        statuses.iter().find(|it| it.name == "tofu")?.state.as_ref()
    }

    pub fn has_started(&self) -> bool {
        self.container().is_some_and(|it| it.waiting.is_none())
    }

    pub fn exit_code(&self) -> Option<i32> {
        let ended = self.container().and_then(|it| it.terminated.as_ref());
        ended
            .map(|it| it.exit_code)
            .or(self.is("Complete").then_some(0))
    }

    /// The Job in words, for a message about a lock.
    pub fn describe(&self) -> String {
        let (name, action, by) = (
            self.job.name(),
            self.job.annotation(ACTION),
            self.job.annotation(BY),
        );
        format!("Job {name} ({action} by {by}, started {})", self.started())
    }

    fn started(&self) -> String {
        format_time(self.job.created().unwrap_or_default())
    }

    fn is(&self, condition: &str) -> bool {
        let mut conditions = self
            .job
            .status
            .iter()
            .flat_map(|it| &it.conditions)
            .flatten();
        conditions.any(|it| it.type_ == condition && it.status == "True")
    }

    fn result(&self) -> &str {
        match (self.verb(), self.exit_code(), self.job.annotation(STOPPED)) {
            _ if self.is_running() => "running",
            ("plan", Some(0), _) => "planned",
            ("apply", Some(0), _) => "applied",
            ("drift", Some(0), _) => "no drift",
            ("drift", Some(DRIFT), _) => "drift",
            ("apply", Some(REFUSED), _) => "refused",
            (_, _, "") => "failed",
            (_, _, reason) => reason,
        }
    }
}
