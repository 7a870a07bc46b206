//! Clients for Kubernetes, Argo CD and Terraform, and the checks, repairs and guard built on them.
//!
//! This crate only gathers the others, at paths that stay the same from release to release.

pub use argocd_stack_adopt as adopt;
pub use argocd_stack_backup as backup;
pub use argocd_stack_cluster::{
    ArgoCd, Cluster, ClusterOptions, Error, Listing, Minted, Registry, Reply, Result, RoleFilter,
    RoleRegistry, RoleToken,
};
pub use argocd_stack_doctor::{self as doctor, repair};
pub use argocd_stack_environments as environments;
pub use argocd_stack_guard as guard;
pub use argocd_stack_terraform::{Engine, Terraform, TerraformError};
