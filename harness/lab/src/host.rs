//! What the lab needs from the machine, checked before anything starts.

use std::fs;
use std::process::Command;

use crate::error::{Error, Result};
use crate::process::{Run, require_program};
use crate::tools::conda;

const CAP_SYS_RESOURCE: u32 = 24;

/// Runs `docker`, and returns its standard output.
pub(crate) fn docker(arguments: &[&str]) -> Result<String> {
    Command::new("docker").args(arguments).run()
}

pub(crate) fn check() -> Result<()> {
    conda::check_platform()?;
    require_program(
        "docker",
        "the lab needs Docker, and there is no `docker` on PATH",
        "Install Docker Engine; on Debian and Ubuntu, `sudo apt-get install docker.io`",
    )?;
    match docker(&["version"]) {
        Err(Error::Command { output, .. }) => {
            let reason = output.lines().next().unwrap_or_default();
            let reason = reason.trim_end_matches(['.', '?']);
            Err(Error::unusable(
                format!("Docker's daemon does not answer: {reason}"),
                "Start it (`sudo systemctl start docker`), and make sure that you are in the `docker` group",
            ))
        }
        other => other.map(drop),
    }
}

pub(crate) fn check_can_build_images() -> Result<()> {
    let require = |program, remedy| {
        let problem = format!("building the lab's images needs `{program}`, which is not on PATH");
        require_program(program, &problem, remedy)
    };
    let use_debian = "Use a Debian machine, or one that reaches the image registries";
    require("apt-get", use_debian)?;
    require("perl", "Install it with `sudo apt-get install perl`")?;
    if status("Uid").is_none_or(|uid| uid != "0") {
        require("newuidmap", "Install it with `sudo apt-get install uidmap`")?;
    }
    Ok(())
}

/// Docker refuses `--privileged` on a host that lacks this one capability.
pub(crate) fn allows_privileged_containers() -> bool {
    status("CapBnd")
        .and_then(|bits| u64::from_str_radix(&bits, 16).ok())
        .is_none_or(|bits| bits & (1 << CAP_SYS_RESOURCE) != 0)
}

/// The first value of a field of `/proc/self/status`.
fn status(field: &str) -> Option<String> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let rest = status
        .lines()
        .find_map(|line| line.strip_prefix(field)?.strip_prefix(':'))?;
    rest.split_whitespace().next().map(str::to_owned)
}
