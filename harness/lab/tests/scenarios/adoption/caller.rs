//! A user in a Terraform directory. Everything that Terraform and `adopt` print is kept.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Result, ensure};
use argocd_stack_lab::Cluster;
use serde_json::Value;

use crate::support::cli::argocd_stack;
use crate::support::command::Succeed;

pub struct Caller {
    cluster: Cluster,
    pub directory: PathBuf,
    pub transcript: String,
}

pub struct Outcome {
    code: Option<i32>,
    pub printed: String,
}

impl Outcome {
    /// Exited with this code and printed each phrase, however the lines are wrapped.
    pub fn gave(self, code: i32, phrases: &[&str]) -> Result<Self> {
        let printed = &self.printed[self.printed.find("Error: ").unwrap_or(0)..];
        ensure!(
            self.code == Some(code),
            "exit {:?}, not {code}:\n{printed}",
            self.code
        );
        let words = self
            .printed
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ");
        for phrase in phrases {
            ensure!(
                words.contains(phrase),
                "`{phrase}` is missing from:\n{printed}"
            );
        }
        Ok(self)
    }
}

impl Caller {
    pub fn new(cluster: &Cluster, directory: &Path) -> Self {
        Self {
            cluster: cluster.clone(),
            directory: directory.into(),
            transcript: String::new(),
        }
    }

    pub fn terraform(&mut self, verb: &str, arguments: &[&str]) -> Result<Outcome> {
        let mut terraform = self.cluster.command("terraform");
        terraform
            .args([verb, "-no-color", "-input=false"])
            .args(arguments);
        self.record(verb, terraform)
    }

    pub fn apply(&mut self) -> Result<Outcome> {
        self.terraform("apply", &["-auto-approve"])
    }

    pub fn adopt(&mut self, arguments: &[&str]) -> Result<Outcome> {
        let mut adopt = argocd_stack(&self.cluster)?;
        adopt.arg("adopt").args(arguments);
        self.record("adopt", adopt)
    }

    pub fn drop_from_state(&self, addresses: &[&str]) -> Result<()> {
        let mut terraform = self.cluster.command("terraform");
        terraform.current_dir(&self.directory).args(["state", "rm"]);
        terraform.args(addresses).succeed().map(drop)
    }

    pub fn state_file(&self) -> PathBuf {
        self.directory.join("terraform.tfstate")
    }

    pub fn state(&self) -> Result<Value> {
        Ok(serde_json::from_slice(&fs::read(self.state_file())?)?)
    }

    pub fn read(&self, file: &str) -> Result<String> {
        Ok(fs::read_to_string(self.directory.join(file))?)
    }

    /// The files that `adopt` wrote for one apply.
    pub fn temporary_files(&self) -> Result<Vec<PathBuf>> {
        let entries = fs::read_dir(&self.directory)?.flatten();
        let ours = entries.filter(|entry| entry.file_name().to_string_lossy().starts_with("adopt"));
        Ok(ours.map(|entry| entry.path()).collect())
    }

    pub fn delete_temporary_files(&self) -> Result<()> {
        for file in self.temporary_files()? {
            fs::remove_file(file)?;
        }
        Ok(())
    }

    fn record(&mut self, verb: &str, mut command: Command) -> Result<Outcome> {
        let started = Instant::now();
        let output = command.current_dir(&self.directory).output()?;
        eprint!("[{verb} {}s] ", started.elapsed().as_secs());
        let printed =
            String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        self.transcript += &format!("\n$ {verb}\n{printed}");
        Ok(Outcome {
            code: output.status.code(),
            printed,
        })
    }
}
