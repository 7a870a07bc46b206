//! Unpacks packages of the host's distribution into the cache. It installs nothing on the host.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::error::{At, Result};
use crate::process::{Run, require_program};
use crate::{cache, progress};

/// Returns a directory with the files of `packages`, which apt has checked against its signatures.
pub(crate) fn unpack(cache: &Path, packages: &[&str]) -> Result<PathBuf> {
    let entry = cache.join("packages").join(packages.join("+"));
    cache::ensure(entry, |directory| {
        let names = packages.join(" and ");
        let problem = format!("the lab gets {names} through apt, which this machine lacks");
        require_program("apt-get", &problem, "Use a Debian or Ubuntu machine")?;
        progress::step(&format!("Installing {names}"), || {
            download(packages, directory)
        })
    })
}

fn download(packages: &[&str], directory: &Path) -> Result<()> {
    // apt gets its own package lists, since the host's may be stale and only root may refresh them.
    let scratch = tempfile::tempdir().at(&std::env::temp_dir())?;
    let lists = scratch.path().join("lists");
    fs::create_dir_all(lists.join("partial")).at(&lists)?;
    let apt = |verb: &str| {
        let mut apt = Command::new("apt-get");
        apt.current_dir(scratch.path()).arg(verb);
        apt.arg(format!("-oDir::State::Lists={}", lists.display()));
        apt.arg(format!("-oDir::Cache={}", scratch.path().display()));
        apt.args(["-oAcquire::Languages=none", "-oAcquire::Retries=1"]);
        apt
    };
    // One unreachable source fails the update, though the others may have what is needed.
    let updated = apt("update").run();
    if let Err(error) = apt("download").args(packages).run() {
        return Err(updated.err().unwrap_or(error));
    }
    for entry in fs::read_dir(scratch.path()).at(scratch.path())? {
        let file = entry.at(scratch.path())?.path();
        if file.extension().is_some_and(|extension| extension == "deb") {
            Command::new("dpkg-deb")
                .arg("--extract")
                .args([&file, directory])
                .run()?;
        }
    }
    Ok(())
}
