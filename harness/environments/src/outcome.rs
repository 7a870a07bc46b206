//! How a run went for each directory and environment.

use argocd_stack_guard::Report;
use serde::Serialize;

use crate::environment::Environment;

/// Ordered from best to worst. An environment has the worst status of its directories.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    #[default]
    Unchanged,
    Applied,
    /// It can be planned only once an earlier directory is applied.
    Waiting,
    Planned,
    /// An earlier directory did not succeed, or nobody gave the OK.
    Skipped,
    Blocked,
    /// The saved plan is missing, altered or out of date.
    Refused,
    Interrupted,
    Failed,
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct EnvironmentResult {
    pub name: String,
    pub status: Status,
    pub directories: Vec<DirectoryResult>,
}

#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct DirectoryResult {
    pub path: String,
    pub status: Status,
    /// Apply plans it again, since it depends on what an earlier directory changes.
    pub provisional: bool,
    pub message: Option<String>,
    pub warnings: Vec<String>,
    pub report: Option<Report>,
}

impl Status {
    pub fn is_success(self) -> bool {
        self < Self::Skipped
    }
}

impl EnvironmentResult {
    pub(crate) fn new(environment: &Environment, directories: Vec<DirectoryResult>) -> Self {
        let worst = directories.iter().map(|it| it.status).max();
        Self {
            name: environment.name.clone(),
            status: worst.unwrap_or(Status::Unchanged),
            directories,
        }
    }
}

impl DirectoryResult {
    pub(crate) fn new(path: &str) -> Self {
        Self {
            path: path.into(),
            ..Self::default()
        }
    }

    pub(crate) fn end(&mut self, status: Status, message: impl Into<String>) {
        (self.status, self.message) = (status, Some(message.into()));
    }

    pub(crate) fn is_pending(&self) -> bool {
        self.provisional || self.report.as_ref().is_some_and(|it| it.has_changes)
    }
}
