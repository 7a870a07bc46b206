//! The pinned programs and providers, and the environment in which they run.

pub(crate) mod apt;
pub(crate) mod conda;
pub(crate) mod pins;
mod pip;

use std::ffi::OsString;
use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;

use walkdir::WalkDir;

use crate::error::{At, Error, Result};
use crate::{cache, process};

/// Prefixes of the variables that are removed, because they would point the tools at the user's own
/// clusters and settings.
const USER_SETTINGS: [&str; 6] = ["ARGOCD_", "HELM_", "KIND_", "KUBE", "TF_", "TOFU_"];

#[derive(Clone, Debug)]
pub struct Tools {
    cache: PathBuf,
    directory: PathBuf,
}

impl Tools {
    /// Installs terraform, tofu, helm, kind, kubectl, argocd and the providers, unless cached.
    /// It blocks, and may be called from async code and by several processes at once.
    pub fn install() -> Result<Self> {
        let cache = cache::root()?;
        let always = pins::always()?;
        let python = pip::KUBERNETES_VALIDATE;
        let pinned = (always, pins::ON_DEMAND, pins::PROVIDERS, python);
        let key = cache::fingerprint(format!("{cache:?}{pinned:?}"));
        let directory = cache.join("tools").join(key);
        let tools = Self { cache, directory };
        for (name, ..) in always {
            tools.require(name)?;
        }
        let mirror = cache::ensure(tools.directory.join("providers"), |mirror| {
            tools.fill_mirror(mirror)
        })?;
        cache::ensure(tools.terraform_config(), |file| {
            let text = format!(
                "provider_installation {{\n  filesystem_mirror {{\n    path = {mirror:?}\n  }}\n}}\n"
            );
            fs::write(file, text).at(file)
        })?;
        Ok(tools)
    }

    /// Installs one more program for [`Tools::command`] and returns its path: `promtool`,
    /// `kubernetes-validate`, or one of `ON_DEMAND` in `pins.rs`.
    pub fn require(&self, name: &str) -> Result<PathBuf> {
        cache::ensure(self.bin().join(name), |link| {
            symlink(self.fetch(name)?, link).at(link)
        })
    }

    /// A command that finds the pinned tools first and sees none of the user's clusters.
    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        for (name, _) in std::env::vars_os() {
            if is_user_setting(&name.to_string_lossy()) {
                command.env_remove(name);
            }
        }
        command.envs(self.environment());
        // Left unset, this would mean the kubeconfig in the user's home.
        command.env("KUBECONFIG", self.directory.join("no-kubeconfig"));
        command
    }

    /// The variables that put the tools and providers within a shell's reach.
    pub fn environment(&self) -> Vec<(&'static str, OsString)> {
        vec![
            ("PATH", process::path_with(&self.bin())),
            ("TF_CLI_CONFIG_FILE", self.terraform_config().into()),
            ("CHECKPOINT_DISABLE", "1".into()),
        ]
    }

    pub(crate) fn cache(&self) -> &Path {
        &self.cache
    }

    /// The tools' `PATH` with `first` ahead of it.
    pub(crate) fn path_after(&self, first: &Path) -> OsString {
        [first.into(), process::path_with(&self.bin())].join(":".as_ref())
    }

    fn bin(&self) -> PathBuf {
        self.directory.join("bin")
    }

    fn terraform_config(&self) -> PathBuf {
        self.directory.join("terraform.tfrc")
    }

    fn fetch(&self, name: &str) -> Result<PathBuf> {
        // conda-forge's Prometheus has no promtool. Debian 13 gave it a package of its own.
        if name == "promtool" {
            let files = apt::unpack(&self.cache, &["promtool"])
                .or_else(|_| apt::unpack(&self.cache, &["prometheus"]))?;
            return Ok(files.join("usr/bin/promtool"));
        }
        if name == "kubernetes-validate" {
            return pip::install(&self.cache, name, pip::KUBERNETES_VALIDATE);
        }
        let mut programs = pins::always()?.into_iter().chain(pins::ON_DEMAND);
        let (_, package, path) = programs.find(|program| program.0 == name).ok_or_else(|| {
            let problem = format!("the lab has no tool named \"{name}\"");
            Error::unusable(problem, "Pin it in harness/lab/src/tools/pins.rs")
        })?;
        Ok(package.install(&self.cache)?.join(path))
    }

    /// Hard-links the providers under both registries' names. OpenTofu looks only under its own, and
    /// does not follow a symbolic link there.
    fn fill_mirror(&self, mirror: &Path) -> Result<()> {
        for provider in pins::PROVIDERS {
            let plugins = provider.install(&self.cache)?.join("plugins");
            let source = plugins.join("registry.terraform.io");
            for entry in WalkDir::new(&source) {
                let file = entry.at(&source)?.into_path();
                let (true, Ok(relative)) = (file.is_file(), file.strip_prefix(&source)) else {
                    continue;
                };
                for registry in ["registry.terraform.io", "registry.opentofu.org"] {
                    let link = mirror.join(registry).join(relative);
                    cache::create_parent(&link)?;
                    fs::hard_link(&file, &link).at(&link)?;
                }
            }
        }
        Ok(())
    }
}

fn is_user_setting(name: &str) -> bool {
    !name.starts_with("ARGOCD_STACK_") && USER_SETTINGS.iter().any(|start| name.starts_with(start))
}

#[cfg(test)]
#[path = "../../tests/unit/tools.rs"]
mod tests;
