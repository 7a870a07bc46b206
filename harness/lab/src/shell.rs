use std::ffi::OsString;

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
#[path = "../tests/unit/shell.rs"]
mod tests;
