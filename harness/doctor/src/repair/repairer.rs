//! Carries out one repair at a time, on a cluster that an examination has verified.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use argocd_stack_cluster::Target;
use argocd_stack_terraform::{Terraform, TerraformError};

use crate::action::{Action, Repair};
use crate::doctor::Doctor;
use crate::report::Report;
use crate::runner;
use crate::seen::Seen;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RepairError {
    #[error(transparent)]
    Cluster(#[from] argocd_stack_cluster::Error),
    #[error(transparent)]
    Terraform(#[from] TerraformError),
    #[error("cannot write {path}, so nothing was changed")]
    File {
        path: PathBuf,
        source: std::io::Error,
    },
    #[error("{0} changed since it was examined, so it was left alone: run this again")]
    Changed(String),
    #[error("{what} after {seconds} s: raise --timeout if it is only slow")]
    Slow { what: String, seconds: u64 },
    #[error("the sync failed again")]
    SyncFailed,
    #[error("the source of Application {0} now renders nothing, so a sync would delete Argo CD")]
    WouldPruneEverything(String),
    #[error("the repair was not found by this doctor, which has no {0}")]
    Lacks(&'static str),
    #[error("it was left alone, since {0}")]
    Refused(String),
}

pub(super) type Outcome<T = ()> = Result<T, RepairError>;

/// Applies the repairs that one doctor found.
pub struct Repairer<'a> {
    doctor: &'a Doctor,
    pub(super) patience: Duration,
    target: OnceLock<Target>,
    pub(super) saved_state: Option<PathBuf>,
    /// What `take_copies` has yet to return.
    pub(super) copies: Mutex<Vec<String>>,
}

impl<'a> Repairer<'a> {
    /// A repair that starts a rollout or a sync waits for its end, for `patience` at most.
    pub fn new(doctor: &'a Doctor, patience: Duration) -> Self {
        Self {
            doctor,
            patience,
            target: OnceLock::new(),
            saved_state: None,
            copies: Mutex::default(),
        }
    }

    /// The copy of the state from before the first repair that changed it.
    pub fn saved_state(&self) -> Option<&Path> {
        self.saved_state.as_deref()
    }

    /// Examines again first, and refuses on the wrong cluster or while an apply may be running.
    pub async fn apply(&mut self, repair: &Repair) -> Result<(), RepairError> {
        self.permit(repair.needs_target()).await?;
        self.act(&repair.action).await
    }

    /// Has Argo CD compare itself again, if its last comparison failed: after a repair, it would
    /// keep that error for minutes. Returns whether there was one.
    pub async fn refresh(&self, report: &Report) -> Result<bool, RepairError> {
        let Some(name) = &report.failing_application else {
            return Ok(false);
        };
        self.permit(true).await?;
        self.compare(name).await.map(|()| true)
    }

    pub(super) async fn act(&mut self, action: &Action) -> Result<(), RepairError> {
        match action {
            Action::ClearRevision(record) => self.clear_revision(record).await,
            Action::ReplacePod(pod) => self.replace_pod(pod).await,
            Action::SetData(live, data, pods) => self.set_data(live, data, pods).await,
            Action::Restart(deployment) => self.restart(deployment).await,
            Action::Sync(application) => self.sync(application).await,
            Action::Restore(objects) => self.restore(objects).await,
            Action::ForgetSyncs(name, secrets) => self.forget_syncs(name, secrets).await,
            Action::RemoveLockFile => self.remove_lock_file(),
            Action::Untaint(address) => self.untaint(address).await,
            Action::Record(entries) => self.record(entries).await,
            Action::SetChart(module, path) => self.set_chart(module, path).await,
        }
    }

    /// The only way to write to the cluster. An examination must have verified it.
    pub(super) fn target(&self) -> Result<&Target, RepairError> {
        self.target.get().ok_or(RepairError::Lacks("cluster"))
    }

    async fn permit(&self, needs_target: bool) -> Result<(), RepairError> {
        let refusal = self.gather(&|_| ()).await.refusal(needs_target);
        refusal.map_or(Ok(()), |why| Err(RepairError::Refused(why)))
    }

    pub(super) async fn examine(&self, progress: &dyn Fn(&str)) -> Report {
        runner::run(&self.gather(progress).await)
    }

    /// Reads the cluster and the directory, and keeps the target if they match.
    async fn gather(&self, progress: &dyn Fn(&str)) -> Seen {
        let seen = self.doctor.gather(progress).await;
        let cluster = self.doctor.cluster.as_ref().ok();
        let target = match &seen.directory {
            Some(directory) => directory.target.clone().ok(),
            None => cluster.map(Target::without_directory),
        };
        if let Some(target) = target {
            self.target.get_or_init(|| target);
        }
        seen
    }

    pub(super) fn terraform(&self) -> Result<&'a Terraform, RepairError> {
        let directory = self.doctor.directory.as_ref();
        Ok(&directory.ok_or(RepairError::Lacks("directory"))?.0)
    }
}
