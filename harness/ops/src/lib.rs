//! Clients for the Kubernetes and Argo CD APIs, and Argo CD's registry of tokens.

mod argocd;
mod cluster;
mod error;
mod registry;

pub use argocd::{ArgoCd, Reply};
pub use cluster::{Cluster, ClusterOptions};
pub use error::{Error, Result};
pub use registry::{Listing, Minted, Registry};

/// rustls needs a provider chosen once for the process; an error means that one already is.
#[allow(
    deprecated,
    reason = "ring has no post-quantum key exchange, but builds without CMake"
)]
fn install_tls_provider() {
    let _ = rustls::crypto::ring::default_provider().install_default();
}
