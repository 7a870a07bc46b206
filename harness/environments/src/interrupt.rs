//! Passes Ctrl-C on to Terraform exactly once, since a second signal makes it quit without saving.

use std::process::{Child, Output};
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::SeqCst};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{io, thread};

use argocd_stack_terraform::Terraform;
use rustix::process::{Pid, Signal, kill_process_group};
use tokio::runtime::Builder;
use tokio::signal::unix::{SignalKind, signal};

use crate::failure::{Cause, Step};

pub(crate) const INTERRUPTED: &str = "Interrupted. Plan again to go on.";
/// Signals this close count as one, because `timeout` and the like signal a process and then its group.
const SAME_SIGNAL: Duration = Duration::from_secs(1);
pub(crate) const POLL: Duration = Duration::from_millis(50);

#[derive(Default)]
pub(crate) struct Interrupt {
    happened: AtomicBool,
    ctrl_c: AtomicU32,
    /// The process groups of the running calls.
    groups: Mutex<Vec<Pid>>,
}

impl Interrupt {
    pub fn listen(announce: impl Fn() + Send + 'static) -> io::Result<Arc<Self>> {
        let runtime = Builder::new_current_thread().enable_all().build()?;
        let _context = runtime.enter();
        let mut interrupt = signal(SignalKind::interrupt())?;
        let mut terminate = signal(SignalKind::terminate())?;
        let mut hangup = signal(SignalKind::hangup())?;
        let shared = Arc::new(Self::default());
        let (listener, mut last) = (shared.clone(), None::<Instant>);
        let listen = async move {
            loop {
                let is_ctrl_c = tokio::select! {
                    _ = interrupt.recv() => true,
                    _ = terminate.recv() => false,
                    _ = hangup.recv() => false,
                };
                if last.is_none_or(|last| last.elapsed() >= SAME_SIGNAL) {
                    last = Some(Instant::now());
                    listener.ctrl_c.fetch_add(is_ctrl_c.into(), SeqCst);
                    listener.pass_on();
                }
                announce();
            }
        };
        thread::spawn(move || runtime.block_on(listen));
        Ok(shared)
    }

    pub fn check(&self) -> Step {
        match self.happened.load(SeqCst) {
            true => Err(Cause::Interrupted.with(INTERRUPTED)),
            false => Ok(()),
        }
    }

    /// How many of the signals were SIGINT. The others also come when a machine shuts down.
    pub fn ctrl_c(&self) -> u32 {
        self.ctrl_c.load(SeqCst)
    }

    pub fn sleep(&self, seconds: u64) -> Step {
        for _ in 0..Duration::from_secs(seconds).div_duration_f32(POLL) as u32 {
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
        let mut groups = self.groups();
        self.check()?;
        let call = terraform.start(arguments)?;
        let group = Pid::from_child(&call);
        groups.push(group);
        drop(groups);
        let output = wait(call);
        self.groups().retain(|it| *it != group);
        Ok(output?)
    }

    fn pass_on(&self) {
        self.happened.store(true, SeqCst);
        for group in self.groups().iter() {
            // An error means that the call has ended just now.
            let _ = kill_process_group(*group, Signal::INT);
        }
    }

    fn groups(&self) -> MutexGuard<'_, Vec<Pid>> {
        self.groups.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
