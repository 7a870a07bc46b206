//! What stands in the place of evidence that could not be had.

use argocd_stack_cluster::Error;

/// Why there is no answer. A check that meets one cannot tell.
#[derive(Clone, Debug)]
pub struct Gap {
    pub reason: String,
    /// Whether a read failed, which the check `access` then reports.
    pub denied: bool,
}

/// Something that was read, or why it could not be.
pub type Sight<T> = Result<T, Gap>;

impl Gap {
    pub fn denied(reason: impl Into<String>) -> Self {
        let reason = reason.into();
        Self {
            reason,
            denied: true,
        }
    }

    pub fn unknown(reason: impl Into<String>) -> Self {
        let reason = reason.into();
        Self {
            reason,
            denied: false,
        }
    }
}

impl Default for Gap {
    fn default() -> Self {
        Self::unknown("it was not looked at")
    }
}

impl From<&Gap> for Gap {
    fn from(gap: &Gap) -> Self {
        gap.clone()
    }
}

impl From<Error> for Gap {
    fn from(error: Error) -> Self {
        let causes = std::iter::successors(std::error::Error::source(&error), |e| e.source());
        match (&error, causes.last()) {
            (Error::Forbidden { .. }, _) | (_, None) => Self::denied(error.to_string()),
            (_, Some(cause)) => Self::denied(format!("{error}: {cause}")),
        }
    }
}
