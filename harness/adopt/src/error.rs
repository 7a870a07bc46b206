use std::path::PathBuf;

use argocd_stack_terraform::TerraformError;

pub(super) type Result<T, E = AdoptError> = std::result::Result<T, E>;

/// Why an install cannot be adopted as things are, and the fix. No variant holds a secret.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum AdoptError {
    /// The directory's configuration has to change first.
    #[error("{0}")]
    Configuration(String),
    /// The install has to change first.
    #[error("{0}")]
    Install(String),
    #[error(
        "the plan failed, so nothing is imported and the cluster is unchanged. Correct the cause and run adopt again"
    )]
    Plan(#[source] TerraformError),
    #[error("do not apply, since the plan is not safe:\n- {}", .0.join("\n- "))]
    UnsafePlan(Vec<String>),
    #[error("cannot read or write {path}")]
    File {
        path: PathBuf,
        source: std::io::Error,
    },
    #[error(transparent)]
    Cluster(#[from] argocd_stack_cluster::Error),
    #[error(transparent)]
    Terraform(#[from] TerraformError),
}

pub(super) fn at(path: impl Into<PathBuf>) -> impl FnOnce(std::io::Error) -> AdoptError {
    let path = path.into();
    |source| AdoptError::File { path, source }
}
