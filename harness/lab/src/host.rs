//! What the lab needs from the machine, checked before anything starts.

use std::fs;
use std::process::Command;

use crate::error::{Error, Result};
use crate::process::{Run, find_program};
use crate::tools::conda;

const CAP_SYS_RESOURCE: u32 = 24;

pub(crate) fn docker() -> Command {
    Command::new("docker")
}

pub(crate) fn check() -> Result<()> {
    conda::check_platform()?;
    if find_program("docker").is_none() {
        return Err(Error::unusable(
            "the lab needs Docker, and there is no `docker` on PATH",
            "Install Docker Engine; on Debian and Ubuntu, `sudo apt-get install docker.io`",
        ));
    }
    match docker().arg("version").run() {
        Err(Error::Command { output, .. }) => Err(Error::unusable(
            format!(
                "Docker's daemon does not answer: {}",
                output
                    .lines()
                    .next()
                    .unwrap_or_default()
                    .trim_end_matches(['.', '?'])
            ),
            "Start it (`sudo systemctl start docker`), and make sure that you are in the `docker` group",
        )),
        other => other.map(drop),
    }
}

pub(crate) fn check_can_build_images() -> Result<()> {
    let mut needs = vec![
        (
            "apt-get",
            "Use a Debian machine, or one that reaches the image registries",
        ),
        ("perl", "Install it with `sudo apt-get install perl`"),
    ];
    if status("Uid").is_none_or(|uid| uid != "0") {
        needs.push(("newuidmap", "Install it with `sudo apt-get install uidmap`"));
    }
    match needs.iter().find(|need| find_program(need.0).is_none()) {
        None => Ok(()),
        Some((program, remedy)) => Err(Error::unusable(
            format!("building the lab's images needs `{program}`, which is not on PATH"),
            *remedy,
        )),
    }
}

/// Docker refuses `--privileged` on a host that lacks this one capability.
pub(crate) fn allows_privileged_containers() -> bool {
    status("CapBnd")
        .and_then(|bits| u64::from_str_radix(&bits, 16).ok())
        .is_none_or(|bits| bits & (1 << CAP_SYS_RESOURCE) != 0)
}

fn status(field: &str) -> Option<String> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let rest = status
        .lines()
        .find_map(|line| line.strip_prefix(field)?.strip_prefix(':'))?;
    rest.split_whitespace().next().map(str::to_owned)
}
