//! Terraform calls that end when their caller stops waiting.

use serde_json::Value;

use argocd_stack_terraform::Terraform;
use argocd_stack_terraform::TerraformError;

/// Standard output. An error holds only standard error, since the output may be the state.
pub(crate) async fn run(
    terraform: &Terraform,
    arguments: &[&str],
) -> Result<Vec<u8>, TerraformError> {
    let mut command = tokio::process::Command::from(terraform.command(arguments));
    let output = command.kill_on_drop(true).output().await;
    let engine = terraform.engine();
    let output = output.map_err(|source| TerraformError::Start { engine, source })?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let message = String::from_utf8_lossy(&output.stderr);
    Err(failed(terraform, arguments, message.trim()))
}

/// `Null` if the call prints nothing, as `state pull` does before the first apply.
pub(crate) async fn json(
    terraform: &Terraform,
    arguments: &[&str],
) -> Result<Value, TerraformError> {
    let text = run(terraform, arguments).await?;
    if text.trim_ascii().is_empty() {
        return Ok(Value::Null);
    }
    serde_json::from_slice(&text).map_err(|_| failed(terraform, arguments, "it printed no JSON"))
}

pub(crate) async fn state(terraform: &Terraform) -> Result<Value, TerraformError> {
    json(terraform, &["state", "pull", "-no-color"]).await
}

fn failed(terraform: &Terraform, arguments: &[&str], message: &str) -> TerraformError {
    let words = arguments.iter().take_while(|word| !word.starts_with('-'));
    let call = words.fold(terraform.engine().to_string(), |call, word| {
        call + " " + word
    });
    TerraformError::Failed {
        call,
        directory: terraform.directory().into(),
        message: message.into(),
    }
}
