use std::fmt;

/// A wrong call, which exits with 2 as clap's own errors do. Any other error exits with 1.
#[derive(Debug)]
pub struct Usage(String);

pub fn usage(message: impl fmt::Display) -> miette::Report {
    Usage(message.to_string()).into()
}

impl fmt::Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Usage {}

impl miette::Diagnostic for Usage {}
