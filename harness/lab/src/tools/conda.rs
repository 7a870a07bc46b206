//! Downloads, checks and unpacks one pinned package of conda-forge.

use std::env::consts::{ARCH, OS};
use std::panic::resume_unwind;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, thread};

use rattler_conda_types::{Channel, ChannelConfig, Subdir};
use reqwest::blocking::Client;
use sha2::{Digest, Sha256};

use crate::error::{Error, Result};
use crate::{cache, progress};

type Failure = Box<dyn std::error::Error + Send + Sync>;

const DOWNLOAD_ATTEMPTS: u64 = 3;
const DOWNLOAD_TIMEOUT: Duration = Duration::from_secs(900);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Package {
    pub file: &'static str,
    pub sha256: &'static str,
}

pub(crate) fn check_platform() -> Result<()> {
    if (OS, ARCH) == ("linux", "x86_64") {
        return Ok(());
    }
    Err(Error::unusable(
        format!("the lab's tools are pinned for Linux on x86_64, and this is {OS} on {ARCH}"),
        "Run the lab on such a machine, or in a virtual one",
    ))
}

impl Package {
    /// Returns the directory that holds the package's files.
    pub fn install(&self, cache: &Path) -> Result<PathBuf> {
        let name = self.file.trim_end_matches(".conda");
        let name = name.trim_end_matches(".tar.bz2");
        cache::ensure(cache.join("packages").join(name), |directory| {
            check_platform()?;
            progress::step(&format!("Installing {name}"), || {
                // A blocking request would panic on an async caller's thread, so it gets its own.
                thread::scope(|scope| scope.spawn(|| self.download()).join())
                    .unwrap_or_else(|panic| resume_unwind(panic))
                    .and_then(|archive| self.unpack(&archive, directory))
                    .map_err(|source| Error::Package {
                        package: name.to_owned(),
                        source,
                    })
            })
        })
    }

    fn download(&self) -> Result<Vec<u8>, Failure> {
        let config = ChannelConfig::default_with_root_dir(PathBuf::new());
        let channel = Channel::from_name("conda-forge", &config);
        let url = channel.platform_url(Subdir::Linux64).join(self.file)?;
        #[allow(
            deprecated,
            reason = "ring has no post-quantum key exchange, but builds with just a C compiler"
        )]
        // This fails only when the process has chosen its provider already.
        let _ = rustls::crypto::ring::default_provider().install_default();
        let client = Client::builder().connect_timeout(Duration::from_secs(20));
        let client = client.timeout(DOWNLOAD_TIMEOUT).build()?;
        let fetch = || client.get(url.clone()).send()?.error_for_status()?.bytes();
        for attempt in 1..DOWNLOAD_ATTEMPTS {
            match fetch() {
                Ok(archive) => return Ok(archive.into()),
                Err(_) => thread::sleep(Duration::from_secs(attempt)),
            }
        }
        Ok(fetch()?.into())
    }

    fn unpack(&self, archive: &[u8], directory: &Path) -> Result<(), Failure> {
        let actual = hex::encode(Sha256::digest(archive));
        if actual != self.sha256 {
            return Err(format!("its SHA-256 is {actual}, not the pinned {}", self.sha256).into());
        }
        // The file's name tells rattler its format.
        let scratch = tempfile::tempdir()?;
        let file = scratch.path().join(self.file);
        fs::write(&file, archive)?;
        rattler_package_streaming::fs::extract(&file, directory)?;
        Ok(())
    }
}

#[cfg(test)]
#[path = "../../tests/unit/tools_conda.rs"]
mod tests;
