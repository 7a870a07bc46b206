//! Repairs for what the doctor finds. Each does nothing if its fault has gone meanwhile.

mod cluster;
mod state;

use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Serialize, Serializer};
use serde_json::{Map, Value};

use crate::api::Api;
use crate::json::Json;
use crate::{Doctor, Report};
use argocd_stack_terraform::Terraform;
use argocd_stack_terraform::TerraformError;

/// One change to the cluster or the state. It displays as what it will do.
#[derive(Clone)]
pub struct Repair {
    description: String,
    action: Action,
}

/// Some of these hold secrets, so none can be printed.
#[derive(Clone, PartialEq)]
pub(crate) enum Action {
    ClearRevision {
        secret: String,
        version: String,
        timer: Option<String>,
    },
    ReplacePod {
        name: String,
        uid: String,
    },
    SetParameters {
        corrections: Map<String, Value>,
        then: Vec<Action>,
    },
    Restart(String),
    Sync(String),
    Restore(Vec<Value>),
    ForgetSyncs {
        application: String,
        syncs: Vec<i64>,
    },
    RemoveLockFile,
    Untaint(String),
    Record(Vec<Value>),
}

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RepairError {
    #[error(transparent)]
    Cluster(#[from] argocd_stack_cluster::Error),
    #[error(transparent)]
    Terraform(#[from] TerraformError),
    #[error("cannot write {path}, so the state was left as it is")]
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
}

/// Applies the repairs that one doctor found.
pub struct Repairer<'a> {
    doctor: &'a Doctor,
    patience: Duration,
    saved_state: Option<PathBuf>,
}

impl<'a> Repairer<'a> {
    /// A repair that starts a rollout or a sync waits for its end, for `patience` at most.
    pub fn new(doctor: &'a Doctor, patience: Duration) -> Self {
        Self {
            doctor,
            patience,
            saved_state: None,
        }
    }

    /// The copy of the state from before the first repair that changed it.
    pub fn saved_state(&self) -> Option<&Path> {
        self.saved_state.as_deref()
    }

    pub async fn apply(&mut self, repair: &Repair) -> Result<(), RepairError> {
        self.act(&repair.action).await
    }

    /// Has Argo CD compare itself again, if its last comparison failed: after a repair, it would
    /// keep that error for minutes. Returns whether there was one.
    pub async fn refresh(&self, report: &Report) -> Result<bool, RepairError> {
        match &report.failing_application {
            Some(name) => self.compare(name).await.map(|()| true),
            None => Ok(false),
        }
    }

    async fn act(&mut self, action: &Action) -> Result<(), RepairError> {
        match action {
            Action::ClearRevision {
                secret,
                version,
                timer,
            } => self.clear_revision(secret, version, timer.as_deref()).await,
            Action::ReplacePod { name, uid } => self.replace_pod(name, uid).await,
            Action::SetParameters { corrections, then } => {
                self.set_parameters(corrections).await?;
                for action in then {
                    Box::pin(self.act(action)).await?;
                }
                Ok(())
            }
            Action::Restart(deployment) => self.restart(deployment).await,
            Action::Sync(application) => self.sync(application).await,
            Action::Restore(objects) => self.restore(objects).await,
            Action::ForgetSyncs { application, syncs } => {
                self.forget_syncs(application, syncs).await
            }
            Action::RemoveLockFile => self.remove_lock_file(),
            Action::Untaint(address) => self.untaint(address).await,
            Action::Record(entries) => self.record(entries).await,
        }
    }

    fn api(&self) -> Result<Api, RepairError> {
        (self.doctor.cluster.clone().map(Api)).map_err(|_| RepairError::Lacks("cluster"))
    }

    fn terraform(&self) -> Result<&'a Terraform, RepairError> {
        (self.doctor.terraform.as_ref()).ok_or(RepairError::Lacks("directory"))
    }
}

impl Action {
    pub(crate) fn replace_pod(pod: &Value) -> Self {
        Self::ReplacePod {
            name: pod.name().into(),
            uid: pod["metadata"]["uid"].text().into(),
        }
    }
}

impl Repair {
    pub(crate) fn new(description: String, action: Action) -> Self {
        Self {
            description,
            action,
        }
    }

    /// Whether the state is saved before this repair, and changed by it.
    pub fn changes_state(&self) -> bool {
        matches!(self.action, Action::Untaint(_) | Action::Record(_))
    }
}

impl PartialEq for Repair {
    fn eq(&self, other: &Self) -> bool {
        self.action == other.action
    }
}

impl fmt::Display for Repair {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.description)
    }
}

impl fmt::Debug for Repair {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:?}", self.description)
    }
}

impl Serialize for Repair {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
