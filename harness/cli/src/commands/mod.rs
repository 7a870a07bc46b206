pub mod adopt;
pub mod backup;
pub mod cluster;
pub mod completions;
pub mod credentials;
pub mod doctor;
pub mod environments;
pub mod guard;
pub mod hash;
#[cfg(feature = "lab")]
pub mod lab;
pub mod recover;
mod report;
pub mod runs;
pub mod token;

use miette::{IntoDiagnostic, Result};

/// Starts a runtime for one command, so that the offline commands need none.
pub fn block_on<T>(command: impl Future<Output = Result<T>>) -> Result<T> {
    let runtime = tokio::runtime::Runtime::new().into_diagnostic()?;
    runtime.block_on(command)
}
