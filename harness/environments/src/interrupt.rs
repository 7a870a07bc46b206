//! Passes Ctrl-C on to Terraform exactly once, since a second signal makes it quit without saving.

use std::process::{Child, Output};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{io, thread};

use argocd_stack_terraform::Terraform;
use rustix::process::{Pid, Signal, kill_process_group};
use tokio::runtime::Builder;
use tokio::signal::unix::{SignalKind, signal};

use crate::failure::{Cause, Step};

const INTERRUPTED: &str = "Interrupted. Plan again to go on.";
/// Signals this close count as one, because `timeout` and the like signal a process and then its group.
const SAME_SIGNAL: Duration = Duration::from_secs(1);
pub(crate) const POLL: Duration = Duration::from_millis(50);

#[derive(Clone, Default)]
pub(crate) struct Interrupt(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    last: Option<Instant>,
    /// The process groups of the running calls.
    groups: Vec<Pid>,
}

impl Interrupt {
    pub fn listen(announce: impl Fn() + Send + 'static) -> io::Result<Self> {
        let runtime = Builder::new_current_thread().enable_all().build()?;
        let _context = runtime.enter();
        let mut interrupt = signal(SignalKind::interrupt())?;
        let mut terminate = signal(SignalKind::terminate())?;
        let mut hangup = signal(SignalKind::hangup())?;
        let shared = Self::default();
        let listener = shared.clone();
        thread::spawn(move || {
            runtime.block_on(async {
                loop {
                    tokio::select! {
                        _ = interrupt.recv() => {}
                        _ = terminate.recv() => {}
                        _ = hangup.recv() => {}
                    }
                    listener.pass_on();
                    announce();
                }
            })
        });
        Ok(shared)
    }

    pub fn check(&self) -> Step {
        self.state().check()
    }

    pub fn sleep(&self, pause: Duration) -> Step {
        let started = Instant::now();
        while started.elapsed() < pause {
            self.check()?;
            thread::sleep(POLL);
        }
        Ok(())
    }

    /// Starts a call unless the run is interrupted, and passes signals on to it until `wait` returns.
    pub fn supervise<F>(&self, terraform: &Terraform, arguments: &[&str], wait: F) -> Step<Output>
    where
        F: FnOnce(Child) -> io::Result<Output>,
    {
        let mut state = self.state();
        state.check()?;
        let call = terraform.start(arguments)?;
        let group = Pid::from_child(&call);
        state.groups.push(group);
        drop(state);
        let output = wait(call);
        self.state().groups.retain(|it| *it != group);
        Ok(output?)
    }

    fn pass_on(&self) {
        let mut state = self.state();
        if state.last.is_some_and(|last| last.elapsed() < SAME_SIGNAL) {
            return;
        }
        state.last = Some(Instant::now());
        for group in &state.groups {
            // An error means that the call has ended just now.
            let _ = kill_process_group(*group, Signal::INT);
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn check(&self) -> Step {
        (self.last).map_or(Ok(()), |_| Err(Cause::Interrupted.with(INTERRUPTED)))
    }
}
