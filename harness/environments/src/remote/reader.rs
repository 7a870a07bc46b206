//! Reads a pod's log as it is written.

use std::io;
use std::time::Duration;

use argocd_stack_contract::object::Object;
use futures::StreamExt;
use futures::stream::LocalBoxStream;
use tokio::time::{Instant, timeout_at};

use super::Remote;
use super::history::Attempt;

/// The last line that `job.sh` prints starts so.
const ENDED: &str = "argocd-stack: ended with status ";

/// A log that can be opened again after a lost connection, without repeating a line.
#[derive(Default)]
pub(super) struct Reader {
    lines: Option<LocalBoxStream<'static, io::Result<String>>>,
    seen: usize,
    pub exit_code: Option<i32>,
}

impl Reader {
    pub fn disconnect(&mut self) {
        self.lines = None;
    }

    /// Hands over new lines until the log ends or the time is up.
    pub fn read(
        &mut self,
        remote: &Remote,
        attempt: &Attempt,
        time: Duration,
        on_line: &mut impl FnMut(&str),
    ) {
        if self.lines.is_none()
            && self.exit_code.is_none()
            && let Some(pod) = attempt.pod.as_ref().filter(|_| attempt.has_started())
            && let Ok(Some(lines)) = remote.ask(remote.cluster().follow_log(pod.name()))
        {
            self.lines = Some(lines.skip(self.seen).boxed_local());
        }
        let deadline = Instant::now() + time;
        while let Some(lines) = &mut self.lines {
            let next = async { timeout_at(deadline, lines.next()).await };
            match remote.runtime.block_on(next) {
                Ok(Some(Ok(line))) => {
                    self.seen += 1;
                    match line.strip_prefix(ENDED) {
                        Some(code) => (self.exit_code, self.lines) = (code.parse().ok(), None),
                        None => on_line(&line),
                    }
                }
                // A line that is not UTF-8 would come again with each new connection.
                Ok(Some(Err(error))) if error.kind() == io::ErrorKind::InvalidData => {
                    (self.seen, self.lines) = (self.seen + 1, None)
                }
                Ok(_) => self.lines = None,
                Err(_) => return,
            }
        }
    }
}
