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
mod tests {
    use std::process::Command;

    use super::*;
    use crate::process::Run;

    #[test]
    fn a_shell_reads_back_an_awkward_value() {
        let value = "it's a \"dir\" with $HOME, `id` and\na second line";
        let script = shell_exports(&[("LAB_DIR", value.into())]) + "printenv LAB_DIR";
        assert_eq!(
            Command::new("sh").args(["-c", &script]).run().unwrap(),
            value
        );
    }
}
