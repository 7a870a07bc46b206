use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use miette::{IntoDiagnostic, Result, WrapErr};

/// Writes a line of the result. Unlike `println!`, it reports a closed pipe or a full disk.
pub fn print(result: impl Display) -> Result<()> {
    writeln!(io::stdout(), "{result}")
        .into_diagnostic()
        .wrap_err("cannot write to standard output")
}

pub fn write_private(path: &Path, line: &str) -> io::Result<()> {
    write_private_bytes(path, format!("{line}\n").as_bytes())
}

/// Writes a file that only its owner can read: whole or not at all, and never over another.
pub fn write_private_bytes(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(Path::new(".")))?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist_noclobber(path)?;
    Ok(())
}

pub fn expiry(exp: Option<i64>) -> String {
    exp.map_or("never".into(), argocd_stack_token::format_time)
}
