//! The commands `backup` and `restore`.

use std::fs;

use anyhow::Result;
use tempfile::TempDir;

use crate::support::cli::argocd_stack;
use crate::support::command::Succeed;
use crate::support::stack::Stack;

/// A folder with a backup and its key.
pub struct Backup(TempDir);

impl Backup {
    pub fn take(stack: &Stack) -> Result<Self> {
        let backup = Self(TempDir::new()?);
        stack.cluster.tools().require("age-keygen")?;
        let mut keygen = stack.cluster.command("age-keygen");
        let identity = keygen.succeed()?;
        fs::write(backup.0.path().join("key.txt"), &identity)?;
        let recipient = keygen.arg("-y").input(&identity)?.succeed()?;
        backup.run(
            stack,
            &format!("backup -r {} --out backup.age", recipient.trim()),
        )?;
        Ok(backup)
    }

    /// Returns what it printed.
    pub fn restore(&self, stack: &Stack) -> Result<String> {
        self.run(stack, "restore backup.age -i key.txt --yes")
    }

    fn run(&self, stack: &Stack, call: &str) -> Result<String> {
        let mut command = argocd_stack(&stack.cluster)?;
        command.current_dir(&self.0).args(call.split(' ')).succeed()
    }
}
