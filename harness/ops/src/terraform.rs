//! Terraform, OpenTofu or Terragrunt in one directory.

use std::fmt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::str::FromStr;

use serde_json::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    Terraform,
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
        match self {
            Self::Terraform => "terraform",
            Self::OpenTofu => "tofu",
            Self::Terragrunt => "terragrunt",
        }
    }

    /// The engine whose files are in the directory, or else the one that is installed.
    pub fn detect(directory: &Path) -> Self {
        let lock = std::fs::read_to_string(directory.join(".terraform.lock.hcl"));
        if directory.join("terragrunt.hcl").exists() {
            Self::Terragrunt
        } else if lock.is_ok_and(|lock| lock.contains("registry.opentofu.org"))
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

impl fmt::Display for Engine {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.program())
    }
}

impl FromStr for Engine {
    type Err = TerraformError;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        [Self::Terraform, Self::OpenTofu, Self::Terragrunt]
            .into_iter()
            .find(|engine| engine.program() == name)
            .ok_or_else(|| TerraformError::UnknownEngine(name.into()))
    }
}

#[derive(Clone, Debug)]
pub struct Terraform {
    engine: Engine,
    directory: PathBuf,
}

impl Terraform {
    pub fn new(directory: &Path, engine: Option<Engine>) -> Result<Self, TerraformError> {
        if !directory.is_dir() {
            return Err(TerraformError::NoDirectory(directory.into()));
        }
        Ok(Self {
            engine: engine.unwrap_or_else(|| Engine::detect(directory)),
            directory: directory.into(),
        })
    }

    pub fn engine(&self) -> Engine {
        self.engine
    }

    pub fn directory(&self) -> &Path {
        &self.directory
    }

    /// A call that never prompts, and prints what the engine itself would.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(self.engine.program());
        if self.engine == Engine::Terragrunt {
            command.args(["run", "--"]).envs([
                ("TG_NON_INTERACTIVE", "true"),
                ("TG_TF_FORWARD_STDOUT", "true"),
                ("TG_NO_COLOR", "true"),
            ]);
        }
        command
            .args(arguments)
            .current_dir(&self.directory)
            .envs([("TF_IN_AUTOMATION", "1"), ("TF_INPUT", "0")])
            .stdin(Stdio::null());
        command
    }

    /// Standard output. An error holds only standard error, since the output may be the state.
    pub fn run(&self, arguments: &[&str]) -> Result<Vec<u8>, TerraformError> {
        let engine = self.engine;
        let output = (self.command(arguments).output())
            .map_err(|source| TerraformError::Start { engine, source })?;
        if output.status.success() {
            return Ok(output.stdout);
        }
        Err(self.failed(arguments, String::from_utf8_lossy(&output.stderr).trim()))
    }

    /// The state from whichever backend holds it, secrets included, or `None` before any apply.
    pub fn state(&self) -> Result<Option<Value>, TerraformError> {
        let arguments = ["state", "pull"];
        let text = self.run(&arguments)?;
        if text.trim_ascii().is_empty() {
            return Ok(None);
        }
        serde_json::from_slice(&text).map_err(|_| self.failed(&arguments, "it printed no JSON"))
    }

    fn failed(&self, arguments: &[&str], message: &str) -> TerraformError {
        TerraformError::Failed {
            call: format!("{} {}", self.engine, arguments.join(" ")),
            directory: self.directory.clone(),
            message: message.into(),
        }
    }
}
