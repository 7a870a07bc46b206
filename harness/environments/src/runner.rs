//! Takes directories through a plan or an apply, in order and in parallel.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, mpsc};
use std::{io, thread};

use crate::config::Config;
use crate::environment::{Directory, Environment};
use crate::failure::Step;
use crate::interrupt::Interrupt;
use crate::outcome::{DirectoryResult, EnvironmentResult, Status};
use crate::remote::Remote;
use crate::run::{Operator, Options, Run};
use crate::session::Session;

const STOPPING: &str =
    "Stopping: Terraform is saving its state. Another Ctrl-C ends it at once, and may lose some.";

/// What to do in a directory, given the results of those before it.
type Work<'a> = dyn Fn(&mut Session, &[DirectoryResult]) -> Step + Sync + 'a;

pub struct Runner<'a> {
    run: Run<'a>,
    environments: Vec<&'a Environment>,
}

impl<'a> Runner<'a> {
    /// From here on, SIGINT, SIGTERM and SIGHUP stop the run cleanly instead of ending the process.
    pub fn new(
        config: &'a Config,
        environments: &[&'a Environment],
        options: Options,
        operator: Arc<dyn Operator>,
    ) -> io::Result<Self> {
        // A runner's Job says for itself what a signal does to it.
        let any_is_local = environments.iter().any(|it| !it.has_runner());
        let run = Run {
            config,
            options,
            operator: operator.clone(),
            interrupt: Interrupt::listen(move || {
                if any_is_local {
                    operator.progress(STOPPING)
                }
            })?,
        };
        let environments = environments.into();
        Ok(Self { run, environments })
    }

    /// Changes no state. A blocked plan is saved too, so that an approval needs no new one.
    pub fn plan(&self) -> Vec<EnvironmentResult> {
        self.by_environment(&self.each(&|session, upstream| {
            let _lock = session.retrying(|it| it.saved.lock())?;
            session.retrying(|it| it.remote.map_or(Ok(()), Remote::check_idle))?;
            session.saved.discard()?;
            session.may_follow(upstream, |it| it.is_success() || it == Status::Blocked)?;
            session.say("planning");
            // A destroy reads no output of the directories that go before it.
            session.plan_and_save(if self.run.options.destroy {
                &[]
            } else {
                upstream
            })
        }))
    }

    /// Checks the saved plans again, asks, and applies them.
    pub fn apply(&self) -> Vec<EnvironmentResult> {
        // The channel keeps the locks to the end, so that no other run can swap a checked plan.
        let (locks, _held) = mpsc::channel();
        let checked = self.each(&|session, upstream| {
            session.may_follow(upstream, Status::is_success)?;
            locks.send(session.retrying(|it| it.saved.lock())?)?;
            session.review()
        });
        let is_due = |it: &DirectoryResult| it.status.is_success() && it.is_pending();
        let agreed = checked.iter().any(is_due) && self.run.ask(self.by_environment(&checked));
        self.by_environment(&self.each(&|session, upstream| {
            let own = checked.iter().find(|it| it.path == session.result.path);
            *session.result = own.expect("every directory is checked").clone();
            if !is_due(session.result) {
                return Ok(());
            }
            session.may_follow(upstream, Status::is_success)?;
            session.carry_out(agreed)
        }))
    }

    /// Runs `step` in each directory once all before it are done.
    fn each(&self, step: &Work) -> Vec<DirectoryResult> {
        let tasks = (self.environments.iter())
            .flat_map(|it| it.directories.iter().map(move |directory| (*it, directory)));
        let mut waiting = Vec::from_iter(tasks.enumerate());
        let mut results: Vec<Option<DirectoryResult>> = vec![None; waiting.len()];
        let (sender, receiver) = mpsc::channel();
        let (sender, mut free) = (&sender, self.run.options.jobs.max(1));
        thread::scope(|scope| {
            for _ in 0..results.len() {
                waiting.retain(|&(index, (environment, directory))| {
                    let before = self.before(environment, directory);
                    let done = results.iter().flatten();
                    let done = done.filter(|it| before.contains(&&it.path));
                    if free == 0 || done.clone().count() < before.len() {
                        return true;
                    }
                    let upstream = Vec::from_iter(done.cloned());
                    scope.spawn(move || {
                        let step = |session: &mut Session| step(session, &upstream);
                        let work = || Session::work(&self.run, environment, directory, step);
                        drop(sender.send((index, catch_unwind(AssertUnwindSafe(work)))));
                    });
                    free -= 1;
                    false
                });
                let (index, result) = receiver.recv().expect("a sender is kept");
                results[index] = Some(result.unwrap_or_else(|panic| resume_unwind(panic)));
                free += 1;
            }
        });
        results.into_iter().flatten().collect()
    }

    /// The paths of the directories that go first. In a destroy, they are those that depend on this one.
    fn before(&self, environment: &'a Environment, directory: &'a Directory) -> Vec<&'a String> {
        if !self.run.options.destroy {
            return Vec::from_iter(&directory.upstream);
        }
        let all = environment.directories.iter();
        let dependents = all.filter(|it| it.upstream.contains(&directory.path));
        dependents.map(|it| &it.path).collect()
    }

    /// Groups the results of [`Self::each`], which come in the order of the environments.
    fn by_environment(&self, results: &[DirectoryResult]) -> Vec<EnvironmentResult> {
        let mut results = results.iter().cloned();
        let groups = self.environments.iter().map(|it| {
            EnvironmentResult::new(it, results.by_ref().take(it.directories.len()).collect())
        });
        groups.collect()
    }
}
