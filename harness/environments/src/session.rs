//! The work in one directory: where its Terraform runs, the retries, and the progress.

use argocd_stack_terraform::{Engine, Terraform};

use crate::digests::{self, Digests};
use crate::environment::{Directory, Environment};
use crate::failure::{Cause, Step};
use crate::outcome::{DirectoryResult, Status};
use crate::remote::Remote;
use crate::run::Run;
use crate::saved::Saved;

const LONGEST_PAUSE: u64 = 30;

pub(crate) struct Session<'a> {
    pub run: &'a Run<'a>,
    pub environment: &'a Environment,
    pub directory: &'a Directory,
    pub terraform: Terraform,
    /// If it is there, the work is done by Jobs, and `terraform` is never called.
    pub remote: Option<&'a Remote<'a>>,
    pub saved: Saved,
    pub result: &'a mut DirectoryResult,
}

impl Session<'_> {
    pub fn work(
        run: &Run,
        environment: &Environment,
        directory: &Directory,
        step: impl FnOnce(&mut Session) -> Step,
    ) -> DirectoryResult {
        let (root, path) = (&run.config.root, &directory.path);
        let mut result = DirectoryResult::new(path);
        let engine = run.options.engine.or(environment.engine);
        let terraform = Terraform::new(&root.join(path), engine);
        let outcome = terraform.map_err(Into::into).and_then(|terraform| {
            if let Some(engine) = engine.filter(|it| environment.has_runner() && *it != Engine::OpenTofu) {
                return Err(Cause::Other.with(format!(
                    "A runner runs OpenTofu, and the engine is set to {engine}: set it to tofu, or leave it out."
                )));
            }
            let remote = environment.runner.as_ref();
            let remote = remote.map(|it| Remote::connect(it, &environment.name, path)).transpose()?;
            step(&mut Session {
                run,
                environment,
                directory,
                terraform,
                remote: remote.as_ref(),
                saved: Saved::new(root, &environment.name, path),
                result: &mut result,
            })
        });
        outcome.unwrap_or_else(|failure| result.end(failure.status(), failure.message));
        result
    }

    pub fn say(&self, message: &str) {
        self.voice()(message);
    }

    /// Reports this directory's progress, from any thread.
    pub fn voice(&self) -> impl Fn(&str) + Sync + use<> {
        let start = format!("[{} {}]", self.environment.name, self.directory.path);
        let operator = self.run.operator.clone();
        move |message| operator.progress(&format!("{start} {message}"))
    }

    /// Fails if the run is interrupted, or an earlier directory's status is not good enough.
    pub fn may_follow(&self, upstream: &[DirectoryResult], is_good: fn(Status) -> bool) -> Step {
        self.run.interrupt.check()?;
        let stopped = upstream.iter().find(|it| !is_good(it.status));
        let message = |path| format!("It comes after {path}, which did not succeed.");
        stopped.map_or(Ok(()), |it| Err(Cause::Skipped.with(message(&it.path))))
    }

    pub fn retrying<T>(&mut self, mut attempt: impl FnMut(&mut Self) -> Step<T>) -> Step<T> {
        let retries = self.run.options.retries;
        for retry in 1..=retries {
            let outcome = attempt(self);
            let Some(reason) = outcome.as_ref().err().and_then(|it| it.reason_to_retry()) else {
                return outcome;
            };
            let pause = 2_u64.saturating_pow(retry - 1).min(LONGEST_PAUSE);
            self.say(&format!("{reason}; retry {retry} of {retries} in {pause}s"));
            self.run.interrupt.sleep(pause)?;
        }
        attempt(self)
    }

    pub fn init(&mut self) -> Step {
        match self.remote {
            // Each Job does that for itself.
            Some(_) => Ok(()),
            None => self.init_locally(),
        }
    }

    /// Removes the saved plan and its record. A runner's must be known to be this session's.
    pub fn discard(&self) -> Step {
        self.saved.discard()?;
        self.remote.map_or(Ok(()), Remote::remove_plan)
    }

    /// The saved plan as JSON, unless its digest is not this one.
    pub fn show(&mut self, digest: &str) -> Step<Vec<u8>> {
        match self.remote {
            Some(remote) => remote.read_plan(digest),
            None => self.show_locally(digest),
        }
    }

    /// A text that changes with each apply, and is empty before any.
    pub fn state_version(&mut self) -> Step<String> {
        match self.remote {
            Some(remote) => remote.last_apply(),
            None => self.local_state_version(),
        }
    }

    /// The digests of this process's variables and options, none of which reach a runner.
    pub fn settings(&self) -> Digests {
        self.remote
            .map_or_else(digests::of_settings, |_| Digests::new())
    }

    /// The imports that are part of the plan.
    pub fn imports(&self) -> &str {
        if self.run.options.destroy {
            ""
        } else {
            &self.directory.imports
        }
    }
}
