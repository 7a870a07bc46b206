//! What nearly every file of this crate uses: the contract's names and the common kinds of objects.

pub use argocd_stack_cluster::{Cluster, shell};
pub use argocd_stack_contract::application::{AppProject, Application};
pub use argocd_stack_contract::names::*;
pub use argocd_stack_contract::object::{Data, Object, named};
pub use k8s_openapi::api::core::v1::{ConfigMap, Container, Pod, Secret};
pub use serde_json::{Value, json};

pub use crate::gap::{Gap, Known};
