//! What stands in the place of evidence that could not be had.

use argocd_stack_cluster::Error;

/// Why there is no answer. A check that meets one cannot tell.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Gap {
    /// A read failed, which the check `access` then reports.
    #[error("{0}")]
    Denied(String),
    #[error("{0}")]
    Unknown(String),
    #[error("it was not looked at")]
    Unread,
}

/// Something that was read, or why it could not be.
pub type Known<T> = Result<T, Gap>;

impl From<&Gap> for Gap {
    fn from(gap: &Gap) -> Self {
        gap.clone()
    }
}

impl From<Error> for Gap {
    fn from(error: Error) -> Self {
        let causes = std::iter::successors(std::error::Error::source(&error), |e| e.source());
        match (&error, causes.last()) {
            (Error::Forbidden { .. }, _) | (_, None) => Self::Denied(error.to_string()),
            (_, Some(cause)) => Self::Denied(format!("{error}: {cause}")),
        }
    }
}
