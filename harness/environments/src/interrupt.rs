//! Passes Ctrl-C on to Terraform exactly once, since a second signal makes it quit without saving.

use std::collections::BTreeSet;
use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process_group};
use tokio::signal::unix::{SignalKind, signal};

use super::failure::{Cause, Failure};

/// Supervisors such as `timeout` signal a process and then its group.
const SAME_SIGNAL: Duration = Duration::from_secs(1);
pub(super) const POLL: Duration = Duration::from_millis(50);

#[derive(Clone, Default)]
pub(super) struct Interrupt(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    last: Option<Instant>,
    groups: BTreeSet<u32>,
}

impl Interrupt {
    pub fn listen(announce: impl Fn() + Send + 'static) -> io::Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()?;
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

    pub fn check(&self) -> Result<(), Failure> {
        self.state().check()
    }

    pub fn sleep(&self, pause: Duration) -> Result<(), Failure> {
        let started = Instant::now();
        while started.elapsed() < pause {
            self.check()?;
            thread::sleep(POLL);
        }
        Ok(())
    }

    /// Runs the command in a process group of its own, which the terminal's Ctrl-C does not reach.
    pub fn supervise<T>(
        &self,
        command: &mut Command,
        finish: impl FnOnce(Child) -> io::Result<T>,
    ) -> Result<io::Result<T>, Failure> {
        let mut state = self.state();
        state.check()?;
        let child = match command.process_group(0).spawn() {
            Ok(child) => child,
            Err(error) => return Ok(Err(error)),
        };
        let group = child.id();
        state.groups.insert(group);
        drop(state);
        let result = finish(child);
        self.state().groups.remove(&group);
        Ok(result)
    }

    fn pass_on(&self) {
        let mut state = self.state();
        if state.last.is_some_and(|last| last.elapsed() < SAME_SIGNAL) {
            return;
        }
        state.last = Some(Instant::now());
        for group in state
            .groups
            .iter()
            .filter_map(|id| Pid::from_raw(*id as i32))
        {
            // It may have ended just now.
            let _ = kill_process_group(group, Signal::INT);
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn check(&self) -> Result<(), Failure> {
        match self.last {
            Some(_) => Err(Failure::new(
                Cause::Interrupted,
                "Interrupted. Plan again to go on.",
            )),
            None => Ok(()),
        }
    }
}
