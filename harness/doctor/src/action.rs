//! What a repair would do, as data. The checks propose it, and `repair` carries it out.

use std::fmt;

use argocd_stack_contract::object::Object;
use k8s_openapi::api::core::v1::{ConfigMap, Pod, Secret};
use serde::{Serialize, Serializer};
use serde_json::Value;

/// One change to the cluster or the state. It displays as what it will do.
#[derive(Clone)]
pub struct Repair {
    description: String,
    pub(crate) action: Action,
}

/// Some of these hold secrets, so none can be printed.
#[derive(Clone, PartialEq)]
pub(crate) enum Action {
    ClearRevision {
        record: Box<Secret>,
        timer: Option<String>,
    },
    ReplacePod {
        name: String,
        uid: String,
    },
    /// Patches the ConfigMap as it was examined, and then restarts the pods that crashed.
    SetParameters(Box<ConfigMap>, Value, Vec<Action>),
    Restart(String),
    Sync(String),
    Restore(Vec<Value>),
    /// Removes the syncs that show any of these secrets from the status of this Application.
    ForgetSyncs(String, Vec<String>),
    RemoveLockFile,
    Untaint(String),
    Record(Vec<Value>),
}

impl Action {
    pub(crate) fn replace_pod(pod: &Pod) -> Self {
        Self::ReplacePod {
            name: pod.name().into(),
            uid: pod.uid().into(),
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

    /// Whether it rests on the cluster being the right one.
    pub(crate) fn needs_target(&self) -> bool {
        self.action != Action::RemoveLockFile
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
