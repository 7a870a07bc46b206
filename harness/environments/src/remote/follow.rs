//! Follows a Job to its end: its log, a pod that cannot start, and the user's signals.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use argocd_stack_contract::object::Object;

use super::Remote;
use super::history::Attempt;
use super::reader::Reader;
use crate::failure::{Cause, Failure, Step};
use crate::interrupt::Interrupt;

const TICK: Duration = Duration::from_secs(1);
/// How many looks in a row may fail. They are counted and not timed, since a laptop may sleep.
const MOST_FAILED_LOOKS: u32 = 20;
/// A new node or a large image may take this long.
const LONGEST_START_SECONDS: u64 = 600;
/// The reasons for which a container waits that do not pass by themselves, and what to do.
const HOPELESS: [(&str, &str); 5] = [
    (
        "CreateContainerConfigError",
        "Create it, or correct the runner's secrets and config_maps.",
    ),
    ("ErrImagePull", BAD_IMAGE),
    ("ImagePullBackOff", BAD_IMAGE),
    ("ErrImageNeverPull", BAD_IMAGE),
    ("InvalidImageName", BAD_IMAGE),
];
const BAD_IMAGE: &str = "Correct the runner's image, or the module's image_pull_secrets.";

pub(super) struct Follower<'a> {
    pub remote: &'a Remote<'a>,
    pub job: &'a str,
    pub interrupt: &'a Interrupt,
    pub say: &'a dyn Fn(&str),
}

/// How a Job ended. It has no exit code if its pod vanished.
pub(super) struct Ending {
    pub attempt: Attempt,
    pub exit_code: Option<i32>,
}

impl Follower<'_> {
    /// The inner error is a Job that could not start. After the outer one, it may still run.
    pub fn follow(&self, mut on_line: impl FnMut(&str)) -> Step<Step<Ending>> {
        let (mut reader, mut said) = (Reader::default(), BTreeSet::new());
        let (began, mut failed_looks) = (Instant::now(), 0);
        let (mut obstacle, mut is_stopped) = (None, false);
        loop {
            let attempt = match self.remote.attempt(self.job) {
                Ok(Some(attempt)) => attempt,
                Ok(None) => {
                    return Ok(Err(
                        Cause::Other.with(format!("Job {} was deleted.", self.job))
                    ));
                }
                Err(failure) => {
                    failed_looks += 1;
                    if failed_looks > MOST_FAILED_LOOKS || self.interrupt.check().is_err() {
                        return Err(self.leave(Cause::Other, &failure.message));
                    }
                    reader.disconnect();
                    std::thread::sleep(TICK * 3);
                    continue;
                }
            };
            failed_looks = 0;
            if !attempt.is_running() {
                // The connection that is open may be dead, and then a new one gets the rest.
                for _ in 0..2 {
                    reader.read(self.remote, &attempt, TICK * 5, &mut on_line);
                    reader.disconnect();
                }
                let exit_code = reader.exit_code.or(attempt.exit_code());
                return Ok(obstacle.map_or(Ok(Ending { attempt, exit_code }), Err));
            }
            if obstacle.is_none() && !attempt.has_started() {
                obstacle = self.obstacle(&attempt, began, &mut said);
            }
            // Only Ctrl-C stops an apply, since the other signals also come when a laptop is closed.
            let signalled = self.interrupt.check().is_err();
            let wants_stop = self.interrupt.ctrl_c() > 0 || (signalled && attempt.verb() == "plan");
            if !is_stopped && (wants_stop || obstacle.is_some()) {
                let reason = if wants_stop {
                    "interrupted"
                } else {
                    "could not start"
                };
                let stopped = self.remote.stop(&attempt.job, reason);
                is_stopped = stopped.map_err(|it| self.leave(Cause::Other, &it.message))?;
                if is_stopped && wants_stop {
                    (self.say)("asked the Job to stop. Another Ctrl-C only ends the wait for it");
                }
            } else if self.interrupt.ctrl_c() > 1 || (signalled && !wants_stop) {
                return Err(self.leave(Cause::Interrupted, "Interrupted."));
            }
            let next = Instant::now() + TICK;
            reader.read(self.remote, &attempt, TICK, &mut on_line);
            std::thread::sleep(next.saturating_duration_since(Instant::now()));
        }
    }

    /// Why the pod will never start, if that is known. Other warnings are passed on, once each.
    fn obstacle(
        &self,
        attempt: &Attempt,
        began: Instant,
        said: &mut BTreeSet<String>,
    ) -> Option<Failure> {
        let cannot =
            |why: &str| Some(Cause::Other.with(format!("Job {} cannot start: {why}", self.job)));
        if let Some(waiting) = attempt.container().and_then(|it| it.waiting.as_ref())
            && let Some((_, fix)) = HOPELESS
                .iter()
                .find(|it| waiting.reason.as_deref() == Some(it.0))
        {
            let image = (*fix == BAD_IMAGE).then(|| {
                format!(
                    "the image {} cannot be pulled: ",
                    self.remote.settings.image
                )
            });
            let message = waiting.message.as_deref().unwrap_or_default();
            return cannot(&format!("{}{message}\n{fix}", image.unwrap_or_default()));
        }
        let uid = attempt.pod.as_ref().map_or(attempt.job.uid(), Object::uid);
        for event in self
            .remote
            .ask(self.remote.cluster().warnings(uid))
            .unwrap_or_default()
        {
            let message = event.message.unwrap_or_default();
            match event.reason.as_deref() {
                Some("FailedCreate") => return cannot(&message),
                _ if said.insert(message.clone()) => (self.say)(&message),
                _ => {}
            }
        }
        match began.elapsed().as_secs() > LONGEST_START_SECONDS {
            true => cannot(&format!(
                "its pod is still pending after {LONGEST_START_SECONDS} seconds."
            )),
            false => None,
        }
    }

    fn leave(&self, cause: Cause, why: &str) -> Failure {
        let (job, command) = (self.job, self.remote.log_command(self.job));
        cause.with(format!(
            "{why}\nJob {job} goes on in the cluster. If it is an apply, `argocd-stack apply` attaches to it again. Its log: {command}"
        ))
    }
}
