//! What a repair would do, as data. The checks propose it, and `repair` carries it out.

use serde::Serialize;

use crate::prelude::*;

/// One change to the cluster or the state. It displays as what it will do.
#[derive(Clone, Serialize)]
#[serde(transparent)]
#[derive(derive_more::Debug, derive_more::Display)]
#[debug("{description:?}")]
#[display("{description}")]
pub struct Repair {
    pub(crate) description: String,
    #[serde(skip)]
    pub(crate) action: Action,
}

/// Some of these hold secrets, so none can be printed.
#[derive(Clone, PartialEq)]
pub(crate) enum Action {
    /// Deletes this record of Helm.
    ClearRevision(Box<Secret>),
    ReplacePod(PodId),
    /// Patches the ConfigMap as it was examined, and then replaces these pods, which crashed on it.
    SetData(Box<ConfigMap>, Value, Vec<PodId>),
    Restart(String),
    Sync(String),
    Restore(Vec<Value>),
    /// Removes the syncs that show any of these secrets from the status of this Application.
    ForgetSyncs(String, Vec<String>),
    RemoveLockFile,
    Untaint(String),
    Record(Vec<Value>),
    /// Gives the install's release in the bootstrap at this address this path of its chart.
    SetChart(String, String),
}

/// A pod's name and uid. A StatefulSet's new pod has the name of the one that it replaces.
pub(crate) type PodId = (String, String);

pub(crate) fn pod_id(pod: &Pod) -> PodId {
    (pod.name().into(), pod.uid().into())
}

impl Repair {
    /// Whether it rests on the cluster being the right one.
    pub(crate) fn needs_target(&self) -> bool {
        self.action != Action::RemoveLockFile
    }

    /// Whether the state is saved before this repair, and changed by it.
    pub fn changes_state(&self) -> bool {
        matches!(
            self.action,
            Action::Untaint(_) | Action::Record(_) | Action::SetChart(..)
        )
    }
}

impl PartialEq for Repair {
    fn eq(&self, other: &Self) -> bool {
        self.action == other.action
    }
}
