//! Finds what is wrong with an Argo CD, and repairs it. `seen` gathers the evidence, `checks`
//! judges it, and only `repair` changes anything.

mod action;
mod check;
mod checks;
mod doctor;
mod gap;
mod prelude;
mod redact;
pub mod repair;
mod report;
mod runner;
mod seen;

pub use doctor::Doctor;
pub use report::{Finding, Report, Severity, Skipped};
