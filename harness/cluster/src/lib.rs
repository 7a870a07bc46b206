//! Clients for Kubernetes and Argo CD. A [`Cluster`] only reads, and only a [`Target`] can write.

pub mod account;
mod argocd;
mod cluster;
mod error;
pub mod helm;
mod jobs;
mod kubeconfig;
mod manifests;
mod registry;
mod roles;
pub mod shell;
mod target;
mod tls;

pub use argocd::{ArgoCd, Reply};
pub use cluster::{Cluster, Kind};
pub use error::{Error, Result};
pub use kube::api::LogParams;
pub use kubeconfig::ClusterOptions;
pub use registry::{Listing, Minted, Registry};
pub use roles::{RoleFilter, RoleRegistry, RoleToken};
pub use target::{Mismatch, Target};
