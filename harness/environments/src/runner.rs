//! Takes directories through a step, in order and in parallel.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Mutex, mpsc};
use std::thread;
use std::time::Duration;

use super::config::{Config, Directory, Environment};
use super::engine::Session;
use super::failure::{Cause, Failure};
use super::interrupt::Interrupt;
use super::outcome::{DirectoryResult, EnvironmentResult, Status};
use super::saved::Saved;
use argocd_stack_terraform::Engine;
use argocd_stack_terraform::Terraform;

const LONGEST_PAUSE: u64 = 30;

/// Whoever follows a run, and answers for it.
pub trait Operator: Send + Sync {
    fn progress(&self, message: &str);
    /// Whether to apply these plans.
    fn confirm(&self, plans: &[EnvironmentResult]) -> bool;
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Takes the place of the config file's, or of the one that a directory's files suggest.
    pub engine: Option<Engine>,
    /// How many directories run at once.
    pub jobs: usize,
    pub retries: u32,
    /// Apply skips a directory that it would have to plan again.
    pub saved_only: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            engine: None,
            jobs: 4,
            retries: 6,
            saved_only: false,
        }
    }
}

pub struct Runner<'a> {
    pub(super) config: &'a Config,
    pub(super) options: Options,
    pub(super) operator: Arc<dyn Operator>,
    pub(super) interrupt: Interrupt,
    pub(super) init: Mutex<()>,
    pub(super) prompt: Mutex<()>,
    tasks: Vec<Task<'a>>,
}

#[derive(Clone, Copy)]
pub(super) struct Task<'a> {
    pub environment: &'a Environment,
    pub directory: &'a Directory,
}

impl<'a> Runner<'a> {
    /// From here on, SIGINT, SIGTERM and SIGHUP stop the run cleanly instead of ending the process.
    pub fn new(
        config: &'a Config,
        environments: &[&'a Environment],
        options: Options,
        operator: Arc<dyn Operator>,
    ) -> io::Result<Self> {
        let told = operator.clone();
        let notice = "Stopping: Terraform is saving its state. Another Ctrl-C ends it at once, and may lose some.";
        let tasks = environments.iter().flat_map(|environment| {
            (environment.directories.iter()).map(|directory| Task {
                environment,
                directory,
            })
        });
        Ok(Self {
            config,
            options,
            operator,
            interrupt: Interrupt::listen(move || told.progress(notice))?,
            init: Mutex::default(),
            prompt: Mutex::default(),
            tasks: tasks.collect(),
        })
    }

    pub(super) fn say(&self, task: Task, message: &str) {
        let (name, path) = (&task.environment.name, &task.directory.path);
        self.operator
            .progress(&format!("[{name} {path}] {message}"));
    }

    pub(super) fn retrying<T>(
        &self,
        task: Task,
        mut attempt: impl FnMut() -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let retries = self.options.retries;
        for retry in 1..=retries {
            match attempt() {
                Err(failure) if failure.is_transient() => {
                    let seconds = 2_u64.saturating_pow(retry - 1).min(LONGEST_PAUSE);
                    let gist = failure.gist();
                    self.say(
                        task,
                        &format!("{gist}; retry {retry} of {retries} in {seconds}s"),
                    );
                    self.interrupt.sleep(Duration::from_secs(seconds))?;
                }
                result => return result,
            }
        }
        attempt()
    }

    /// Gives `step` each directory once all before it are done, and their results.
    pub(super) fn each(
        &self,
        step: impl Fn(&mut Session, &[DirectoryResult]) -> Result<(), Failure> + Sync,
    ) -> Vec<DirectoryResult> {
        let mut results: Vec<Option<DirectoryResult>> = vec![None; self.tasks.len()];
        let mut waiting = Vec::from_iter(self.tasks.iter().copied().enumerate());
        let (sender, receiver) = mpsc::channel();
        let mut running = 0;
        thread::scope(|scope| {
            while running > 0 || !waiting.is_empty() {
                waiting.retain(|&(index, task)| {
                    let before = &task.directory.upstream;
                    let done = results
                        .iter()
                        .flatten()
                        .filter(|it| before.contains(&it.path));
                    if running >= self.options.jobs.max(1) || done.clone().count() < before.len() {
                        return true;
                    }
                    let (upstream, sender, step) =
                        (Vec::from_iter(done.cloned()), sender.clone(), &step);
                    scope.spawn(move || {
                        let run = || self.run(task, |session| step(session, &upstream));
                        // The receiver outlives every thread.
                        let _ = sender.send((index, catch_unwind(AssertUnwindSafe(run))));
                    });
                    running += 1;
                    false
                });
                let (index, result) = receiver.recv().expect("a sender is kept");
                results[index] = Some(result.unwrap_or_else(|panic| resume_unwind(panic)));
                running -= 1;
            }
        });
        results.into_iter().flatten().collect()
    }

    /// Takes the results of [`Self::each`].
    pub(super) fn by_environment(&self, results: &[DirectoryResult]) -> Vec<EnvironmentResult> {
        let pairs = Vec::from_iter(self.tasks.iter().zip(results));
        let groups = pairs.chunk_by(|a, b| a.0.environment.name == b.0.environment.name);
        let gather = |group: &[(&Task, &DirectoryResult)]| {
            EnvironmentResult::new(
                group[0].0.environment,
                group.iter().map(|it| it.1.clone()).collect(),
            )
        };
        groups.map(gather).collect()
    }

    fn run(
        &self,
        task: Task<'a>,
        step: impl FnOnce(&mut Session) -> Result<(), Failure>,
    ) -> DirectoryResult {
        let (mut result, outcome) = match self.open(task) {
            Ok(mut session) => {
                let outcome = step(&mut session);
                (session.result, outcome)
            }
            Err(failure) => (DirectoryResult::new(&task.directory.path), Err(failure)),
        };
        if let Err(failure) = outcome {
            result.end(failure.status(), failure.message);
        }
        result
    }

    fn open(&self, task: Task<'a>) -> Result<Session<'_>, Failure> {
        let path = task.directory.path.as_str();
        let engine = self.options.engine.or(task.environment.engine);
        let terraform = Terraform::new(&self.config.root.join(path), engine);
        Ok(Session {
            runner: self,
            task,
            terraform: terraform.map_err(|error| Failure::new(Cause::Other, error))?,
            saved: Saved::new(&self.config.root, task),
            result: DirectoryResult::new(path),
        })
    }
}

/// Ends the step if the run is interrupted, or one of `upstream` has stopped it.
pub(super) fn is_held_up(
    session: &mut Session,
    upstream: &[DirectoryResult],
    stops: impl Fn(Status) -> bool,
) -> Result<bool, Failure> {
    session.runner.interrupt.check()?;
    let stopped = upstream.iter().find(|it| stops(it.status));
    if let Some(DirectoryResult { path, .. }) = stopped {
        let message = format!("It comes after {path}, which did not succeed.");
        session.result.end(Status::Skipped, message);
    }
    Ok(stopped.is_some())
}
