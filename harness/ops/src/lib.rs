//! Clients for Kubernetes, Argo CD and Terraform, and the checks, repairs and guard built on them.

pub mod adopt;
mod argocd;
mod cluster;
pub mod doctor;
pub mod environments;
mod error;
pub mod guard;
mod registry;
pub mod repair;
mod terraform;
mod text;

pub use argocd::{ArgoCd, Reply};
pub use cluster::{Cluster, ClusterOptions};
pub use error::{Error, Result};
pub use registry::{Listing, Minted, Registry};
pub use terraform::{Engine, Terraform, TerraformError};

/// rustls needs a provider chosen once for the process; an error means that one already is.
#[allow(
    deprecated,
    reason = "ring has no post-quantum key exchange, but builds without CMake"
)]
fn install_tls_provider() {
    let _ = rustls::crypto::ring::default_provider().install_default();
}
