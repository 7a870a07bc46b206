//! A Debian root file system as a tar file, made by mmdebstrap.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::cache;
use crate::error::{At, Result};
use crate::process::Run;
use crate::tools::apt;

const DROP_MANUALS: &str = r#"cd "$1"/usr/share && rm -rf doc info locale man"#;
const LINK_APPLETS: &str = r#"chroot "$1" /usr/bin/busybox --install -s /usr/bin"#;

#[derive(Clone, Copy, Debug)]
pub(super) enum Rootfs {
    /// A suite's essential packages and these, installed in full.
    Installed {
        suite: &'static str,
        packages: &'static str,
    },
    /// BusyBox and these packages of trixie, merely unpacked: small, and made in seconds.
    Unpacked(&'static str),
}

impl Rootfs {
    pub fn arguments(&self) -> Vec<String> {
        match self {
            Self::Installed { suite, packages } => vec![
                "--variant=essential".into(),
                format!("--include={packages}"),
                format!("--customize-hook={DROP_MANUALS}"),
                (*suite).into(),
            ],
            Self::Unpacked(packages) => vec![
                "--variant=extract".into(),
                format!("--include=base-files,busybox,{packages}"),
                format!("--extract-hook={DROP_MANUALS}"),
                format!("--extract-hook={LINK_APPLETS}"),
                "trixie".into(),
            ],
        }
    }

    pub fn build(&self, cache: &Path) -> Result<PathBuf> {
        let name = format!("{}.tar", cache::fingerprint(self.arguments().join("\n")));
        cache::ensure(cache.join("rootfs").join(name), |tar| {
            let builder = apt::unpack(cache, &["mmdebstrap", "debian-archive-keyring"])?;
            // The keyring is copied, since without root apt runs as a user who cannot read the cache.
            let scratch = tempfile::tempdir().at(&std::env::temp_dir())?;
            let keyring = scratch.path().join("debian.gpg");
            let source = builder.join("usr/share/keyrings/debian-archive-keyring.gpg");
            fs::copy(&source, &keyring).at(&source)?;
            fs::set_permissions(&scratch, Permissions::from_mode(0o755)).at(scratch.path())?;
            // mmdebstrap gets an open file and no path, so that one left over from a killed run
            // cannot write to the next run's file.
            let output = fs::File::create(tar).at(tar)?;
            Command::new("perl")
                .arg(builder.join("usr/bin/mmdebstrap"))
                .args(["--format=tar", "--skip=output/dev"])
                .arg(format!("--keyring={}", scratch.path().display()))
                .args(host_date_checks()?)
                .args(self.arguments())
                .current_dir(&scratch)
                .stdout(output)
                .run()
                .map(drop)
        })
    }
}

/// mmdebstrap ignores the host's apt settings, but a host behind a snapshot needs these two.
fn host_date_checks() -> Result<Vec<String>> {
    let settings = Command::new("apt-config")
        .args(["dump", "Acquire::Check-Date", "Acquire::Check-Valid-Until"])
        .run()?;
    let options = settings.lines().map(|line| format!("--aptopt={line}"));
    Ok(options.collect())
}
