//! A Job's container as a directory: its mounts are folders there, and the scripts are pointed at them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use anyhow::Result;
use argocd_stack_lab::Tools;
use tempfile::TempDir;

use crate::api_server::ApiServer;

const SCRIPTS: [&str; 4] = [
    "charts/handover/files",
    "charts/teardown/files",
    "charts/tokens/files",
    "modules/hmac/chart/templates",
];
const MOUNTS: [&str; 4] = ["/tmp/", "/scripts/", "/input/", "/var/run/secrets/"];

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../..")
        .join(path)
}

pub struct Job(TempDir);

impl Job {
    pub fn new() -> Result<Self> {
        let job = Self(TempDir::new()?);
        job.write("tmp/empty", "")?;
        for folder in SCRIPTS {
            for entry in fs::read_dir(repository(folder))? {
                let entry = entry?;
                let mut text = fs::read_to_string(entry.path())?;
                for mount in MOUNTS {
                    text = text.replace(mount, &format!(".{mount}"));
                }
                job.write(&format!("scripts/{}", entry.file_name().display()), &text)?;
            }
        }
        Ok(job)
    }

    pub fn write(&self, file: &str, text: &str) -> Result<()> {
        let path = self.0.path().join(file);
        fs::create_dir_all(path.parent().unwrap_or(&path))?;
        Ok(fs::write(path, text)?)
    }

    pub fn command(&self, program: &str) -> Result<Command> {
        let mut command = Tools::install()?.command(program);
        command.current_dir(self.0.path());
        Ok(command)
    }

    /// Runs Bash code as a pod of that API server, for a minute at most.
    pub fn run(&self, server: &ApiServer, host: &str, code: &str) -> Result<Output> {
        let account = "var/run/secrets/kubernetes.io/serviceaccount";
        self.write(&format!("{account}/ca.crt"), &server.ca)?;
        self.write(&format!("{account}/token"), "token")?;
        let mut bash = self.command("timeout")?;
        bash.args(["60", "bash", "-c", code]).envs([
            ("KUBERNETES_SERVICE_HOST", host),
            ("KUBERNETES_SERVICE_PORT", &server.port.to_string()),
            ("NAMESPACE", "argocd"),
            ("TIMER", "timer"),
            ("CLUSTER_ROLES", "true"),
        ]);
        Ok(bash.output()?)
    }
}

pub fn errors(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}
