use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// Standard output, or what went wrong.
pub(super) fn run(directory: &Path, arguments: &[&str]) -> Result<Vec<u8>, String> {
    let mut git = Command::new("git");
    git.args(arguments)
        .current_dir(directory)
        .stdin(Stdio::null());
    let output = (git.output()).map_err(|error| format!("cannot run git: {error}"))?;
    match output.status.success() {
        true => Ok(output.stdout),
        false => Err(String::from_utf8_lossy(&output.stderr).trim().into()),
    }
}

pub(super) fn line(directory: &Path, arguments: &[&str]) -> Result<String, String> {
    let output = run(directory, arguments)?;
    Ok(String::from_utf8_lossy(&output)
        .trim_end_matches('\n')
        .into())
}

pub(super) fn top(directory: &Path) -> Result<PathBuf, String> {
    line(directory, &["rev-parse", "--show-toplevel"]).map(PathBuf::from)
}

/// What a call with `-z` lists, relative to the top of the repository.
pub(super) fn paths(top: &Path, arguments: &[&str]) -> Result<Vec<PathBuf>, String> {
    let listed = run(top, arguments)?;
    let names = listed.split(|byte| *byte == 0).filter(|it| !it.is_empty());
    Ok(names.map(|name| OsStr::from_bytes(name).into()).collect())
}
