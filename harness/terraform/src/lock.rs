//! The lock on a local state. Other backends show theirs only to whoever tries to take it.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use rustix::process::{Flock, FlockType, fcntl_getlk};
use serde_json::Value;

#[derive(Debug)]
pub enum Lock {
    /// Free, or not local.
    Unseen,
    /// Terraform's description of the holder.
    Held(String),
    /// The system released it when its holder died, whose description is left in this file.
    Abandoned { holder: String, file: PathBuf },
}

pub fn read(directory: &Path) -> Lock {
    let state = state_file(directory);
    let name = state.file_name().unwrap_or_default().to_string_lossy();
    let file = state.with_file_name(format!(".{}.lock.info", name.trim_start_matches('.')));
    let Some(info) = read_json(&file) else {
        return Lock::Unseen;
    };
    let field = |key: &str| info[key].as_str().unwrap_or_default();
    let operation = field("Operation").trim_start_matches("OperationType");
    let (who, since) = (field("Who"), field("Created"));
    let holder = format!("{operation} by {who}, started {since}");
    let other =
        File::open(&state).map(|state| fcntl_getlk(state, &Flock::from(FlockType::WriteLock)));
    match other {
        Ok(Ok(None)) | Err(_) => Lock::Abandoned { holder, file },
        Ok(_) => Lock::Held(holder),
    }
}

pub fn data_directory(directory: &Path) -> PathBuf {
    directory.join(std::env::var_os("TF_DATA_DIR").unwrap_or_else(|| ".terraform".into()))
}

fn state_file(directory: &Path) -> PathBuf {
    let data = data_directory(directory);
    let backend = read_json(&data.join("terraform.tfstate")).unwrap_or_default();
    let setting = |key: &str, default| {
        let value = backend["backend"]["config"][key].as_str();
        directory.join(
            value
                .filter(|_| backend["backend"]["type"] == "local")
                .unwrap_or(default),
        )
    };
    let workspace =
        std::env::var("TF_WORKSPACE").or_else(|_| fs::read_to_string(data.join("environment")));
    match workspace.as_deref().map_or("", str::trim) {
        "" | "default" => setting("path", "terraform.tfstate"),
        name => setting("workspace_dir", "terraform.tfstate.d")
            .join(name)
            .join("terraform.tfstate"),
    }
}

/// `Null` for a file that a kill cut short.
fn read_json(file: &Path) -> Option<Value> {
    Some(serde_json::from_slice(&fs::read(file).ok()?).unwrap_or_default())
}
