//! Plans and applies across environments.

mod apply;
mod changes;
mod config;
mod digests;
mod environment;
mod failure;
mod file;
mod git;
mod interrupt;
mod local;
mod log;
mod outcome;
mod paths;
mod plan;
mod remote;
mod run;
mod runner;
mod saved;
mod session;

pub use changes::Filter;
pub use config::{Config, ConfigError};
pub use environment::Environment;
pub use outcome::{DirectoryResult, EnvironmentResult, Status};
pub use remote::{PastRun, RunsError};
pub use run::{Operator, Options};
pub use runner::Runner;
