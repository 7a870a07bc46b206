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
