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
