//! Running programs, and waiting on conditions.

use std::io::{Seek, Write};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

const PATIENCE: Duration = Duration::from_secs(180);

pub trait Succeed {
    /// Gives the program this text on standard input.
    fn input(&mut self, text: &str) -> Result<&mut Self>;
    /// Standard output, or an error that holds standard error.
    fn succeed(&mut self) -> Result<String>;
}

impl Succeed for Command {
    fn input(&mut self, text: &str) -> Result<&mut Self> {
        let mut file = tempfile::tempfile()?;
        file.write_all(text.as_bytes())?;
        file.rewind()?;
        Ok(self.stdin(file))
    }

    fn succeed(&mut self) -> Result<String> {
        let call = format!(
            "{:?} {:?}",
            self.get_program(),
            self.get_args().collect::<Vec<_>>()
        );
        let output = self.output().with_context(|| call.clone())?;
        ensure!(
            output.status.success(),
            "{call}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }
}

/// Retries until the check passes, and fails with its last error.
pub async fn eventually<T>(what: &str, mut check: impl AsyncFnMut() -> Result<T>) -> Result<T> {
    let started = Instant::now();
    loop {
        match check().await {
            Err(_) if started.elapsed() < PATIENCE => {
                tokio::time::sleep(Duration::from_secs(1)).await
            }
            result => return result.with_context(|| format!("waiting until {what}")),
        }
    }
}
