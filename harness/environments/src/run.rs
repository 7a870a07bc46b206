//! What all directories of one run share.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::thread;

use argocd_stack_terraform::Engine;

use crate::config::Config;
use crate::interrupt::{Interrupt, POLL};
use crate::outcome::EnvironmentResult;

/// The person or pipeline that is shown a run's progress and asked to confirm it.
pub trait Operator: Send + Sync {
    fn progress(&self, message: &str);
    /// Whether to apply these plans.
    fn confirm(&self, plans: &[EnvironmentResult]) -> bool;
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Overrides the engine that the config file names or that a directory's files suggest.
    pub engine: Option<Engine>,
    /// How many directories run at once.
    pub jobs: usize,
    pub retries: u32,
    /// Apply skips a directory that it would have to plan again.
    pub saved_only: bool,
    /// The plans destroy everything, and the directories go in reverse order.
    pub destroy: bool,
    /// The id of a lock that a runner's plan may release.
    pub unlock: Option<String>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            engine: None,
            jobs: 4,
            retries: 6,
            saved_only: false,
            destroy: false,
            unlock: None,
        }
    }
}

pub(crate) struct Run<'a> {
    pub config: &'a Config,
    pub options: Options,
    pub operator: Arc<dyn Operator>,
    pub interrupt: Arc<Interrupt>,
}

impl Run<'_> {
    /// Asks the operator on a thread of its own, since Ctrl-C does not end a read from the terminal.
    pub fn ask(&self, plans: Vec<EnvironmentResult>) -> bool {
        static PROMPT: Mutex<()> = Mutex::new(());
        let _turn = PROMPT.lock();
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
