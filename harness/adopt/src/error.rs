//! How an adoption fails.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use argocd_stack_cluster::Mismatch;
use argocd_stack_terraform::TerraformError;

pub type Result<T, E = AdoptError> = std::result::Result<T, E>;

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
        "the plan failed, so nothing is imported, and the files and the cluster are unchanged. Correct the cause and run adopt again. A value that you did not write is in the running install: correct it there, or set it in helm_values"
    )]
    Plan(#[source] TerraformError),
    /// The plan failed for secrets that the inputs give. The text says how to name them instead.
    #[error("{0}")]
    LiteralSecrets(String, #[source] TerraformError),
    #[error("do not apply, since the plan is not safe:\n- {}", .0.join("\n- "))]
    UnsafePlan(Vec<String>),
    #[error("adopt was interrupted")]
    Interrupted,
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

impl From<Mismatch> for AdoptError {
    fn from(mismatch: Mismatch) -> Self {
        match mismatch {
            Mismatch::Unreadable(error) => error.into(),
            _ => Self::Install(format!(
                "{mismatch}. Nothing was changed. Choose the directory's cluster with --kubeconfig or --context"
            )),
        }
    }
}

pub fn fail_if(interrupted: &AtomicBool) -> Result<()> {
    let goes_on = !interrupted.load(Ordering::SeqCst);
    goes_on.then_some(()).ok_or(AdoptError::Interrupted)
}

/// Words a failure to read or write this file.
pub fn at(path: impl Into<PathBuf>) -> impl FnOnce(std::io::Error) -> AdoptError {
    let path = path.into();
    |source| AdoptError::File { path, source }
}
