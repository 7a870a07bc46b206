//! Calls to an engine in one directory.

use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use serde_json::Value;

use crate::engine::{Engine, TerraformError};
use crate::state::State;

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

    /// Returns standard output. An error holds only standard error, since the output may be the state.
    pub fn run(&self, arguments: &[&str]) -> Result<Vec<u8>, TerraformError> {
        block_on(self.call(arguments))
    }

    /// Does what [`Terraform::run`] does, and ends the engine if the caller stops waiting.
    pub async fn call(&self, arguments: &[&str]) -> Result<Vec<u8>, TerraformError> {
        let mut command = tokio::process::Command::from(self.logged(arguments));
        let output = command.kill_on_drop(true).output().await;
        let engine = self.engine;
        let output = output.map_err(|source| TerraformError::Start { engine, source })?;
        if output.status.success() {
            return Ok(output.stdout);
        }
        Err(self.failed(arguments, String::from_utf8_lossy(&output.stderr).trim()))
    }

    /// Starts a call in a process group of its own, which the terminal's Ctrl-C does not reach.
    pub fn start(&self, arguments: &[&str]) -> Result<Child, TerraformError> {
        let mut command = self.logged(arguments);
        // Outside the terminal's process group, a prompt would stop Git forever.
        command.process_group(0).env("GIT_TERMINAL_PROMPT", "0");
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        let engine = self.engine;
        (command.spawn()).map_err(|source| TerraformError::Start { engine, source })
    }

    /// The state from whichever backend holds it, secrets included, or `None` before any apply.
    pub fn state(&self) -> Result<Option<Value>, TerraformError> {
        let state = block_on(self.pull())?;
        Ok(Some(state.json).filter(|json| !json.is_null()))
    }

    /// The state from whichever backend holds it. It is empty before any apply.
    pub async fn pull(&self) -> Result<State, TerraformError> {
        let arguments = ["state", "pull", "-no-color"];
        let text = self.call(&arguments).await?;
        State::parse(&text).ok_or_else(|| self.failed(&arguments, "it printed no state"))
    }

    /// Plans with these arguments and returns the plan as JSON. It holds secrets, so no file stays.
    pub async fn plan(&self, arguments: &[&str]) -> Planned {
        let mut private = tempfile::Builder::new();
        private.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = private.tempdir().map_err(|error| {
            let message = format!("there is no temporary folder for the plan: {error}");
            (self.failed(&["plan"], &message), None)
        })?;
        let file = folder.path().join("plan").display().to_string();
        let out = format!("-out={file}");
        let call = [&["plan", "-no-color", &out], arguments].concat();
        let planned = self.call(&call).await;
        match (planned, self.call(&["show", "-json", &file]).await) {
            (Ok(_), shown) => shown.map_err(|error| (error, None)),
            (Err(error), shown) => Err((error, shown.ok())),
        }
    }

    fn logged(&self, arguments: &[&str]) -> Command {
        let name = self.describe(arguments);
        log::debug!("{name} in {}", self.directory.display());
        self.command(arguments)
    }

    /// Names a call without its flags, whose values may be secrets.
    fn describe(&self, arguments: &[&str]) -> String {
        let words = arguments.iter().take_while(|word| !word.starts_with('-'));
        words.fold(self.engine.to_string(), |name, word| name + " " + word)
    }

    fn failed(&self, arguments: &[&str], message: &str) -> TerraformError {
        TerraformError::Failed {
            call: self.describe(arguments),
            directory: self.directory.clone(),
            message: message.into(),
        }
    }
}

/// A plan as JSON. One that failed part way comes beside its error, as far as it got.
pub type Planned = Result<Vec<u8>, (TerraformError, Option<Vec<u8>>)>;

/// Waits for a future from blocking code. It uses a thread of its own, since the caller's may
/// already drive a runtime.
pub fn block_on<T: Send>(future: impl Future<Output = T> + Send) -> T {
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    let wait = || runtime.enable_all().build().map(|it| it.block_on(future));
    let outcome = std::thread::scope(|scope| scope.spawn(wait).join());
    let outcome = outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
    outcome.expect("the system has no file descriptor left for a runtime")
}
