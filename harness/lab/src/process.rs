//! Finds programs, gives them their variables, and runs them. An error quotes their error output.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, io};

use serde_json::Value;

use crate::error::{Error, Result};

const LINES_SHOWN: usize = 40;

pub(crate) trait Run {
    /// Returns standard output, trimmed.
    fn run(&mut self) -> Result<String>;
    fn run_json(&mut self) -> Result<Value>;
}

impl Run for Command {
    fn run(&mut self) -> Result<String> {
        let output = self.output().map_err(cannot_start(describe(self)))?;
        if output.status.success() {
            return Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned());
        }
        let errors = String::from_utf8_lossy(&output.stderr);
        let lines: Vec<_> = errors.trim().lines().collect();
        let last = lines[lines.len().saturating_sub(LINES_SHOWN)..].join("\n");
        Err(Error::Command {
            command: describe(self),
            output: format!("{last}\n({})", output.status),
        })
    }

    fn run_json(&mut self) -> Result<Value> {
        serde_json::from_str(&self.run()?).map_err(|source| Error::Json {
            command: describe(self),
            source,
        })
    }
}

pub(crate) fn cannot_start(command: String) -> impl FnOnce(io::Error) -> Error {
    |source| Error::Start { command, source }
}

/// The program's name and its first arguments: enough to tell which step it was.
fn describe(command: &Command) -> String {
    let program = Path::new(command.get_program()).file_name();
    let words = program.into_iter().chain(command.get_args().take(3));
    let words: Vec<_> = words.map(|word| word.to_string_lossy()).collect();
    words.join(" ")
}

pub(crate) fn find_program(name: &str) -> Option<PathBuf> {
    env::split_paths(&env::var_os("PATH")?)
        .map(|directory| directory.join(name))
        .find(|path| path.is_file())
}

/// Fails with this problem and remedy unless the program is on `PATH`.
pub(crate) fn require_program(name: &str, problem: &str, remedy: &str) -> Result<PathBuf> {
    find_program(name).ok_or_else(|| Error::unusable(problem, remedy))
}

/// The user's `PATH` with one directory put first.
pub(crate) fn path_with(first: &Path) -> OsString {
    let mut path = first.as_os_str().to_owned();
    let inherited = env::var_os("PATH").unwrap_or_default();
    for directory in env::split_paths(&inherited).filter(|directory| directory != first) {
        path.push(":");
        path.push(directory);
    }
    path
}

/// Lines for a POSIX shell to `eval`.
pub fn shell_exports(variables: &[(&str, OsString)]) -> String {
    let line = |(name, value): &(&str, OsString)| {
        let value = value.to_string_lossy();
        let quoted = shlex::try_quote(&value).expect("a variable's value holds no NUL");
        format!("export {name}={quoted}\n")
    };
    variables.iter().map(line).collect()
}

#[cfg(test)]
#[path = "../tests/unit/process.rs"]
mod tests;
