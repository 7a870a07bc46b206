//! Installs a Python program from PyPI into the cache. It installs nothing on the host.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::error::{At, Result};
use crate::process::{Run, require_program};
use crate::{cache, progress};

pub(super) const KUBERNETES_VALIDATE: &str = include_str!("../../assets/kubernetes-validate.txt");

/// Returns the path of `program`. The requirements give every package's version and checksum.
pub(super) fn install(cache: &Path, program: &str, requirements: &str) -> Result<PathBuf> {
    let problem = format!("{program} needs python3, which this machine lacks");
    let remedy = "Install Python 3.11 or later, with pip";
    require_program("python3", &problem, remedy)?;
    let name = format!("{program}-{}", cache::fingerprint(requirements));
    let directory = cache::ensure(cache.join("packages").join(name), |directory| {
        progress::step(&format!("Installing {program}"), || {
            let file = directory.join("requirements.txt");
            cache::write(&file, requirements)?;
            Command::new("python3")
                .args(["-m", "pip", "install", "--require-hashes"])
                .args(["--only-binary=:all:", "--no-compile", "--requirement"])
                .arg(&file)
                .arg("--target")
                .arg(directory)
                .run()?;
            // Python looks for modules beside the script that it runs.
            let script = directory.join("bin").join(program);
            fs::rename(&script, directory.join(program)).at(&script)
        })
    })?;
    Ok(directory.join(program))
}
