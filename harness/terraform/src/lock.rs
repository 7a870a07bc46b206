//! The lock on a local state. Other backends show theirs only to whoever tries to take it.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use rustix::process::{Flock, FlockType, fcntl_getlk};
use serde_json::Value;

#[derive(Debug)]
pub enum Lock {
    /// The state is not a local file, or there is none yet.
    Unseen,
    /// No run holds the local state.
    Free,
    /// Terraform's description of the holder.
    Held(String),
    /// The system released it when its holder died, whose description is left in this file.
    Abandoned { holder: String, file: PathBuf },
    /// Why it cannot be told whether the run that took it is still alive.
    Unknown(String),
}

pub fn read(directory: &Path) -> Lock {
    let Some(state) = state_file(directory) else {
        return Lock::Unseen;
    };
    let name = state.file_name().unwrap_or_default().to_string_lossy();
    let file = state.with_file_name(format!(".{}.lock.info", name.trim_start_matches('.')));
    let holder = read_json(&file).map(|info| {
        let field = |key: &str| info[key].as_str().unwrap_or_default();
        let operation = field("Operation").trim_start_matches("OperationType");
        let (who, since) = (field("Who"), field("Created"));
        format!("{operation} by {who}, started {since}")
    });
    let wanted = Flock::from(FlockType::WriteLock);
    let other = File::open(&state).and_then(|state| Ok(fcntl_getlk(state, &wanted)?));
    match (other, holder) {
        (Ok(Some(_)), holder) => Lock::Held(holder.unwrap_or_else(|| "an unnamed run".into())),
        (Ok(None), Some(holder)) => Lock::Abandoned { holder, file },
        (Ok(None), None) => Lock::Free,
        (Err(error), Some(holder)) => {
            Lock::Unknown(format!("{holder}, but {state:?} cannot be opened: {error}"))
        }
        (Err(_), None) => Lock::Unseen,
    }
}

pub fn data_directory(directory: &Path) -> PathBuf {
    directory.join(std::env::var_os("TF_DATA_DIR").unwrap_or_else(|| ".terraform".into()))
}

/// `None` with another backend, where any state file in the directory is left over from earlier.
fn state_file(directory: &Path) -> Option<PathBuf> {
    let data = data_directory(directory);
    let backend = &read_json(&data.join("terraform.tfstate")).unwrap_or_default()["backend"];
    if backend["type"].as_str().is_some_and(|kind| kind != "local") {
        return None;
    }
    let setting =
        |key: &str, default| directory.join(backend["config"][key].as_str().unwrap_or(default));
    let workspace =
        std::env::var("TF_WORKSPACE").or_else(|_| fs::read_to_string(data.join("environment")));
    Some(match workspace.as_deref().map_or("", str::trim) {
        "" | "default" => setting("path", "terraform.tfstate"),
        name => setting("workspace_dir", "terraform.tfstate.d")
            .join(name)
            .join("terraform.tfstate"),
    })
}

/// `Null` for a file that a kill cut short.
fn read_json(file: &Path) -> Option<Value> {
    Some(serde_json::from_slice(&fs::read(file).ok()?).unwrap_or_default())
}
