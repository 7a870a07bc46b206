//! Installs a Python program from PyPI into the cache. It installs nothing on the host.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::error::{At, Error, Result};
use crate::process::{Run, find_program};
use crate::{cache, progress};

pub(super) const KUBERNETES_VALIDATE: &str = include_str!("../../assets/kubernetes-validate.txt");

/// Returns the path of `program`. The requirements give every package's version and checksum.
pub(super) fn install(cache: &Path, program: &str, requirements: &str) -> Result<PathBuf> {
    if find_program("python3").is_none() {
        return Err(Error::unusable(
            format!("{program} needs python3, which this machine lacks"),
            "Install Python 3.11 or later, with pip",
        ));
    }
    let name = format!("{program}-{}", cache::fingerprint(requirements));
    let directory = cache::ensure(cache.join("packages").join(name), |directory| {
        progress::step(&format!("Installing {program}"), || {
            let file = directory.join("requirements.txt");
            cache::create_parent(&file)?;
            fs::write(&file, requirements).at(&file)?;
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
