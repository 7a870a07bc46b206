//! The programs that can run a configuration, and how a call to one fails.

use std::path::{Path, PathBuf};

use strum::{Display, EnumString, IntoStaticStr};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, IntoStaticStr)]
#[strum(serialize_all = "lowercase", parse_err_ty = TerraformError, parse_err_fn = unknown)]
#[non_exhaustive]
pub enum Engine {
    Terraform,
    #[strum(serialize = "tofu")]
    OpenTofu,
    Terragrunt,
}

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TerraformError {
    #[error("{0:?} is no engine: use terraform, tofu or terragrunt")]
    UnknownEngine(String),
    #[error("{0} is not a directory")]
    NoDirectory(PathBuf),
    #[error("cannot run {engine}: install it, or put it on PATH")]
    Start {
        engine: Engine,
        source: std::io::Error,
    },
    #[error("`{call}` failed in {directory}:\n{message}")]
    Failed {
        call: String,
        directory: PathBuf,
        message: String,
    },
}

impl Engine {
    pub fn program(self) -> &'static str {
        self.into()
    }

    /// The engine whose files are in the directory, or else the one that is installed.
    pub fn detect(directory: &Path) -> Self {
        let lock = std::fs::read_to_string(directory.join(".terraform.lock.hcl"));
        let lock = lock.unwrap_or_default();
        // Terraform ignores this variable, and would write a new state in plain text.
        let encrypts = std::env::var_os("TF_ENCRYPTION").is_some_and(|it| !it.is_empty());
        if directory.join("terragrunt.hcl").exists() {
            Self::Terragrunt
        } else if lock.contains("registry.opentofu.org")
            || (encrypts && !lock.contains("registry.terraform.io"))
            || (!Self::Terraform.is_installed() && Self::OpenTofu.is_installed())
        {
            Self::OpenTofu
        } else {
            Self::Terraform
        }
    }

    fn is_installed(self) -> bool {
        let path = std::env::var_os("PATH").unwrap_or_default();
        std::env::split_paths(&path).any(|folder| folder.join(self.program()).is_file())
    }
}

fn unknown(name: &str) -> TerraformError {
    TerraformError::UnknownEngine(name.into())
}
