//! Whether an apply may be running, and so whether anything may be repaired.

use argocd_stack_cluster::helm::Revision;
use argocd_stack_terraform::lock::Lock;
use argocd_stack_terraform::state::{Instance, State};
use argocd_stack_token::format_time;

use super::evidence::Seen;
use super::state::{Subject, owner};
use super::tokens::ending;
use crate::prelude::*;

/// The seconds that Helm gets to record a result. They also cover clocks that differ.
pub const GRACE: i64 = 60;
/// Helm does not record its timeout. This stands in for one that is not known.
const LONGEST_TIMEOUT: i64 = 3600;
const UNPLANNED: &str = "the plan that matches the cluster with the directory failed. Pass \
    --var-file if it needs one, or run it outside any Terraform directory to repair the cluster \
    alone";
const UNMATCHED: &str = "the cluster cannot be matched with the directory. Run it outside any \
    Terraform directory to repair the cluster alone";
const UNREAD: &str = "it cannot read Helm's records, which would show a running apply";

impl Seen {
    /// Why `recover` must change nothing now, if it must not. Only a repair that touches neither
    /// the cluster nor the state goes ahead while it cannot be told whose cluster this is.
    pub fn refusal(&self, needs_target: bool) -> Option<String> {
        let why = match &self.directory {
            Some(it) if it.difference.is_some() => "this is not the directory's cluster",
            Some(it) if matches!(it.lock, Lock::Held(_)) => "Terraform is running",
            Some(it) if needs_target && it.target.is_err() => {
                it.plan.failure.as_ref().map_or(UNMATCHED, |_| UNPLANNED)
            }
            _ if needs_target && self.objects.secrets.is_err() => UNREAD,
            _ => {
                let revisions = self.objects.last_revisions().ok()?;
                let ours = revisions.filter(|it| self.is_ours(*it));
                let end = format_time(ours.filter_map(|it| self.busy_until(it)).max()?);
                &format!("an apply may still be running. Run it again after that, or after {end}")
            }
        };
        Some(why.into())
    }

    /// Whether a release is Argo CD's, in a namespace that it may share with others.
    pub fn is_ours(&self, revision: Revision) -> bool {
        let server = self.objects.component("server").ok().flatten();
        let runs_server = server.is_some_and(|it| it.label(INSTANCE_LABEL) == revision.name);
        let is_held = self.release_resource(revision.name).is_some();
        let is_argo_cd = || revision.record().map_or(runs_server, |it| it.is_argo_cd());
        RELEASES.contains(&revision.name) || (runs_server || is_held) && is_argo_cd()
    }

    /// For a release that is half way: the time until which Helm may still be working on it.
    /// `None` if that has passed, or if the run that began it is known to be dead.
    pub fn busy_until(&self, last: Revision) -> Option<i64> {
        if !last.is_unfinished() || self.has_no_run(last.name) {
            return None;
        }
        let began = last.changed().unwrap_or(self.now);
        let resource = self.release_resource(last.name);
        let timeout = resource.and_then(|it| it.attributes["timeout"].as_i64());
        let end = match last.name {
            WAIT => self.end_of_wait(last, HANDOVER, began),
            APPLICATIONS_WAIT => self.end_of_wait(last, APPLICATIONS, began),
            // Its hook waits for the cascades.
            APPLICATIONS if last.status == "uninstalling" => end_of_timeout(last, began),
            name if TOKENS.contains(&name) && self.may_run_job(name) => {
                timeout.map(|it| began + it)
            }
            // These wait for nothing, apart from hooks of three minutes at most.
            name if name != INSTALL && RELEASES.contains(&name) => Some(began + 180),
            _ => timeout.map(|timeout| began + timeout),
        };
        Some(end.unwrap_or(began + LONGEST_TIMEOUT) + GRACE).filter(|end| *end > self.now)
    }

    /// Whether a release's hook, the Job of its own name, may still be running or has only just ended.
    fn may_run_job(&self, name: &str) -> bool {
        let Ok(jobs) = &self.objects.jobs else {
            return true;
        };
        named(jobs, name).is_some_and(|job| {
            let end = ending(job).and_then(|it| it.last_transition_time.as_ref());
            end.is_none_or(|end| end.0.as_second() > self.now - GRACE)
        })
    }

    /// A wait ends when its Job writes the outcome, or else at Helm's timeout. `subject` names the
    /// release that it waits for, and the ConfigMap with the outcome.
    fn end_of_wait(&self, wait: Revision, subject: &str, began: i64) -> Option<i64> {
        let result = self.objects.config_map(subject).ok().flatten();
        if let Some(result) = result.filter(|it| it.text("outcome") != Some("pending")) {
            let writes = result.meta().managed_fields.iter().flatten();
            let times = writes.filter_map(|it| Some(it.time.as_ref()?.0.as_second()));
            return times.chain([began]).max();
        }
        let subject = self.objects.releases().ok()?.get(subject)?.last();
        if subject.secret.created() > wait.secret.created() {
            // A later apply has begun another revision, so the one that waited is over.
            return subject.secret.created();
        }
        end_of_timeout(subject, began)
    }

    /// Whether the release belongs to a local state that no run holds. A state without the release
    /// counts if it has, or a killed run was creating, an earlier resource of the release's module.
    fn has_no_run(&self, release: &str) -> bool {
        let makes_it = |state: &State| {
            let has = |subject| owner(state, subject, &self.namespace).is_some();
            let is_final = [HANDOVER, APPLICATIONS, TOKENS[1]].map(|it| release.starts_with(it));
            let has_named = |name| state.managed().any(|it| it.name == name);
            let has_module = match is_final.contains(&true) {
                true => has_named("bootstrapped"),
                // The first release's bootstrap began with a resource for argocd-secret.
                false => has_named("has_namespace") || has(Subject::Object("Secret", SECRET)),
            };
            (RELEASES.contains(&release) && has_module) || has(Subject::Release(release))
        };
        match (self.directory().map(|it| &it.lock), self.own_states()) {
            (Ok(Lock::Free), Some([state, _])) => makes_it(state),
            (Ok(Lock::Abandoned { .. }), Some(both)) => both.into_iter().any(makes_it),
            _ => false,
        }
    }

    /// The release's resource in the state or the plan of a directory that is this cluster's.
    pub fn release_resource(&self, name: &str) -> Option<&Instance> {
        let mut states = self.own_states()?.into_iter();
        states.find_map(|state| owner(state, Subject::Release(name), &self.namespace))
    }

    /// The state and what the plan creates, if the directory is this cluster's.
    fn own_states(&self) -> Option<[&State; 2]> {
        let directory = self.directory.as_ref().filter(|it| it.target.is_ok())?;
        Some([directory.state.as_ref().ok()?, &directory.plan.creations])
    }
}

/// Helm's timeout is a minute after the deadline in the values of the handover or the applications.
fn end_of_timeout(revision: Revision, began: i64) -> Option<i64> {
    let values = revision.record()?.config;
    let seconds = &values.get("wait").unwrap_or(&values)["timeoutSeconds"];
    Some(began + seconds.as_i64()? + 60)
}
