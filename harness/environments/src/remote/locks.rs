//! Locks on a state that a Job took and never released.

use argocd_stack_contract::object::Object;
use k8s_openapi::api::coordination::v1::Lease;
use serde::Deserialize;

use super::Remote;
use super::history::Attempt;
use crate::failure::{Cause, Failure};

/// What the engine records about a lock.
#[derive(Deserialize)]
pub(super) struct Lock {
    #[serde(rename = "ID")]
    pub id: String,
    /// `user@host`. In a pod, the host is the pod's name.
    #[serde(rename = "Who")]
    who: String,
}

impl Lock {
    /// The lock that an error quotes. That works for every backend.
    pub fn named_in(failure: &Failure) -> Option<Self> {
        let field = |name| {
            let mut lines = failure.message.lines();
            lines.find_map(|it| Some(it.trim().strip_prefix(name)?.trim().to_owned()))
        };
        let (id, who) = (field("ID:")?, field("Who:")?);
        (failure.cause == Cause::Locked).then_some(Self { id, who })
    }

    fn is_of(&self, attempt: &Attempt) -> bool {
        let pod = self.who.rsplit('@').next().unwrap_or_default();
        match &attempt.pod {
            Some(own) => own.name() == pod,
            None => pod
                .rsplit_once('-')
                .is_some_and(|(job, _)| job == attempt.job.name()),
        }
    }
}

impl Remote<'_> {
    /// The lock that this Job's pod still holds, if the state is in the Kubernetes backend here.
    pub(super) fn lock_of(&self, attempt: &Attempt) -> Option<Lock> {
        let leases: Vec<Lease> = self.ask(self.cluster().list("tfstate=true")).ok()?;
        let records = leases
            .iter()
            .map(|it| it.annotation("app.terraform.io/lock-info"));
        let mut locks = records.filter_map(|it| serde_json::from_str::<Lock>(it).ok());
        locks.find(|it| it.is_of(attempt))
    }

    /// Says whose lock is left and how to release it, if its holder is a Job that has ended.
    pub(super) fn explain_left(&self, lock: &Lock, environment: &str) -> Option<String> {
        let holder = self.attempts().ok()?.into_iter().find(|it| lock.is_of(it));
        let holder = holder.filter(|it| !it.is_running())?;
        let fate = if holder.pod.is_some() {
            "has ended"
        } else {
            "is gone"
        };
        Some(format!(
            "The state's lock was left by {}, whose pod {fate}. What that Job did last may be missing from the state.\n\
             To release the lock and plan again, run `argocd-stack plan --env {environment} --unlock {}`.",
            holder.describe(),
            lock.id,
        ))
    }
}
