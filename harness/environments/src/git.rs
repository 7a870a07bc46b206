//! Calls to Git. An error is what Git printed.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Command;

pub(crate) fn run(directory: &Path, arguments: &[&str]) -> Result<Vec<u8>, String> {
    let mut git = Command::new("git");
    let output = git.args(arguments).current_dir(directory).output();
    let output = output.map_err(|error| format!("cannot run git: {error}"))?;
    match output.status.success() {
        true => Ok(output.stdout),
        false => Err(String::from_utf8_lossy(&output.stderr).trim().into()),
    }
}

pub(crate) fn top(directory: &Path) -> Result<PathBuf, String> {
    line(directory, &["rev-parse", "--show-toplevel"]).map(PathBuf::from)
}

pub(crate) fn line(directory: &Path, arguments: &[&str]) -> Result<String, String> {
    run(directory, arguments).map(|it| String::from_utf8_lossy(&it).trim_end_matches('\n').into())
}

/// The files that a call with `-z` lists, as absolute paths.
pub(crate) fn paths(top: &Path, arguments: &[&str]) -> Result<Vec<PathBuf>, String> {
    let listed = run(top, arguments)?;
    let names = listed.split(|byte| *byte == 0).filter(|it| !it.is_empty());
    Ok(names.map(|it| top.join(OsStr::from_bytes(it))).collect())
}
