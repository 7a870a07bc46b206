use std::fmt::Display;

/// A wrong call, which exits with 2 as clap's own errors do. Any other error exits with 1.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Usage(String);

impl miette::Diagnostic for Usage {}

pub fn usage(message: impl Display) -> miette::Report {
    Usage(message.to_string()).into()
}
