//! Plans and applies across environments.

mod apply;
mod changes;
mod code;
mod config;
mod engine;
mod failure;
mod file;
mod git;
mod interrupt;
mod outcome;
mod paths;
mod plan;
mod runner;
mod saved;
mod settings;

pub use changes::Filter;
pub use config::{Config, ConfigError, Environment};
pub use outcome::{DirectoryResult, EnvironmentResult, Status};
pub use runner::{Operator, Options, Runner};
