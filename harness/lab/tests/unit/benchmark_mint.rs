use super::*;

fn peak_of(script: &str) -> Result<u64> {
    let mut shell = Command::new("sh");
    shell.args(["-c", script]);
    peak_memory(shell)
}

#[test]
fn the_peak_is_the_childs_own_and_outlasts_its_use() {
    let small = peak_of("echo done").unwrap();
    let large = peak_of("x=$(printf %8000000s); x=; echo done").unwrap();
    assert!(small < 4_000_000 && large > 8_000_000, "{small} {large}");
}

#[test]
fn a_command_that_fails_has_no_peak() {
    assert!(peak_of("exit 1").is_err());
}
