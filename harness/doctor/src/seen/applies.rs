//! Whether an apply may be running, and so whether anything may be repaired.

use argocd_stack_cluster::helm::{Release, Revision};
use argocd_stack_contract::names::*;
use argocd_stack_contract::object::Object;
use argocd_stack_terraform::lock::Lock;
use argocd_stack_terraform::state::{Instance, State};
use argocd_stack_token::format_time;

use super::evidence::Seen;
use super::state::{Subject, owner};

/// The seconds that Helm gets to record a result. They also cover clocks that differ.
pub const GRACE: i64 = 60;
/// Helm does not record its timeout. This stands in for one that is not known.
const LONGEST_TIMEOUT: i64 = 3600;

impl Seen {
    /// Why `recover` must change nothing now, if it must not. Only a repair that touches neither
    /// the cluster nor the state goes ahead while it cannot be told whose cluster this is.
    pub fn refusal(&self, needs_target: bool) -> Option<String> {
        let directory = self.directory.as_ref();
        match directory.map(|it| (&it.lock, &it.target)) {
            Some((_, Ok(Err(_)))) => return Some("this is not the directory's cluster".into()),
            Some((Lock::Held(_), _)) => return Some("Terraform is running".into()),
            Some((_, Err(_))) if needs_target => {
                return Some("the cluster cannot be matched with the directory (see state-foreign). Pass --var-file if the plan needs one, or run it outside any Terraform directory to repair the cluster alone".into());
            }
            _ => {}
        }
        let releases = match self.objects.releases() {
            Ok(releases) => releases,
            Err(_) => {
                return needs_target
                    .then(|| "it cannot read Helm's records, which show a running apply".into());
            }
        };
        let ours = releases.values().filter(|it| self.is_ours(it.last()));
        let end = format_time(ours.filter_map(|it| self.busy_until(it)).max()?);
        Some(format!(
            "an apply may still be running. Run it again when that has ended, or after {end}"
        ))
    }

    /// Whether a release is Argo CD's, in a namespace that it may share with others.
    pub fn is_ours(&self, revision: Revision) -> bool {
        let server = self.objects.component("server").ok().flatten();
        let runs_the_server = server.is_some_and(|it| it.label(INSTANCE_LABEL) == revision.name);
        RELEASES.contains(&revision.name)
            || (runs_the_server || self.release_resource(revision.name).is_some())
                && revision
                    .record()
                    .map_or(runs_the_server, |it| it.is_argo_cd())
    }

    /// For a release that is half way: the time until which Helm may still be working on it.
    /// `None` if that has passed, or if the run that began it is known to be dead.
    pub fn busy_until(&self, release: &Release) -> Option<i64> {
        let last = release.last();
        if !last.is_unfinished() || self.has_no_run(last.name) {
            return None;
        }
        let began = last.changed().unwrap_or(self.now);
        let end = match last.name {
            WAIT => self.end_of_wait(last, began),
            // These wait for nothing, apart from the teardown's hook of three minutes at most.
            name if name != INSTALL && RELEASES.contains(&name) => began + 3 * GRACE,
            name => {
                let timeout = self
                    .release_resource(name)
                    .and_then(|it| it.attributes["timeout"].as_i64());
                began + timeout.unwrap_or(LONGEST_TIMEOUT)
            }
        };
        Some(end + GRACE).filter(|end| *end > self.now)
    }

    /// The wait ends when its Job writes the outcome, or else at the deadline of the timer Job,
    /// which the handover's record holds.
    fn end_of_wait(&self, wait: Revision, began: i64) -> i64 {
        let outcome = self
            .objects
            .setting(HANDOVER, "outcome")
            .unwrap_or_default();
        if let Ok(Some(map)) = self.objects.config_map(HANDOVER)
            && outcome != "pending"
        {
            let writes = map.meta().managed_fields.iter().flatten();
            return writes
                .filter_map(|it| Some(it.time.as_ref()?.0.as_second()))
                .fold(began, i64::max);
        }
        let handover = self
            .objects
            .releases()
            .ok()
            .and_then(|all| Some(all.get(HANDOVER)?.last()));
        let timeout =
            handover.and_then(|it| it.record()?.config["wait"]["timeoutSeconds"].as_i64());
        match handover.and_then(|it| it.secret.created()) {
            // A later apply has begun another handover, so the one that waited is over.
            Some(made) if Some(made) > wait.secret.created() => made,
            _ => began + timeout.unwrap_or(LONGEST_TIMEOUT) + GRACE,
        }
    }

    /// Whether the release belongs to a local state that no run holds. A state without the release
    /// counts if it has, or a killed run was creating, an earlier resource of the release's module.
    fn has_no_run(&self, release: &str) -> bool {
        let Some(directory) = self
            .directory
            .as_ref()
            .filter(|it| matches!(it.target, Ok(Ok(_))))
        else {
            return false;
        };
        let has = |subject, state| owner(state, subject, &self.namespace).is_some();
        let makes_it = |state| {
            has(Subject::Release(release), state)
                || match release {
                    HANDOVER | WAIT | VERDICT => {
                        State::managed(state).any(|it| it.name == "bootstrapped")
                    }
                    _ => {
                        RELEASES.contains(&release) && has(Subject::Object("Secret", SECRET), state)
                    }
                }
        };
        let is_held = directory.state.as_ref().is_ok_and(makes_it);
        match directory.lock {
            Lock::Abandoned { .. } => is_held || makes_it(&directory.plan.creations),
            _ => is_held && matches!(directory.lock, Lock::Free),
        }
    }

    /// The release's resource in the state or the plan of a directory that is this cluster's.
    pub fn release_resource(&self, name: &str) -> Option<&Instance> {
        let directory = self
            .directory
            .as_ref()
            .filter(|it| matches!(it.target, Ok(Ok(_))))?;
        let mut states = directory.state.iter().chain([&directory.plan.creations]);
        states.find_map(|state| owner(state, Subject::Release(name), &self.namespace))
    }
}
