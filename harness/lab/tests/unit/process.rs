use super::*;

#[test]
fn a_failure_shows_standard_error_but_not_standard_output() {
    let script = "echo \"$RESULT\"; echo \"$REASON\" >&2; exit 3";
    let mut command = Command::new("sh");
    command
        .args(["-c", script])
        .envs([("RESULT", "a-token"), ("REASON", "disk full")]);
    let message = command.run().unwrap_err().to_string();
    assert!(message.contains("disk full") && message.contains("status: 3"));
    assert!(!message.contains("a-token"));
}

#[test]
fn a_shell_reads_back_an_awkward_value() {
    let value = "it's a \"dir\" with $HOME, `id` and\na second line";
    let script = shell_exports(&[("LAB_DIR", value.into())]) + "printenv LAB_DIR";
    assert_eq!(
        Command::new("sh").args(["-c", &script]).run().unwrap(),
        value
    );
}
