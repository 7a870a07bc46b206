//! The repairs that change Terraform's state or its lock, each of which is saved first.

use std::fs;
use std::io::Write;

use argocd_stack_terraform::Terraform;
use argocd_stack_terraform::lock::{self, Lock};
use serde_json::{Value, json};
use tempfile::NamedTempFile;

use super::copies::unwritable;
use super::repairer::{RepairError, Repairer};
use crate::shell;

impl Repairer<'_> {
    pub(super) fn remove_lock_file(&self) -> Result<(), RepairError> {
        let Lock::Abandoned { file, .. } = lock::read(self.terraform()?.directory()) else {
            return Err(RepairError::Changed("the state's lock".into()));
        };
        let copy = self.save("lock", fs::read(&file).map_err(unwritable(&file))?)?;
        let undo = ["cp", &copy.to_string_lossy(), &file.to_string_lossy()];
        self.note_copy("the lock file", &copy, &shell::line(undo));
        fs::remove_file(&file).map_err(unwritable(&file))
    }

    pub(super) async fn untaint(&mut self, address: &str) -> Result<(), RepairError> {
        self.save_state().await?;
        let terraform = self.terraform()?;
        terraform.call(&["untaint", "-no-color", address]).await?;
        let mut state = terraform.pull().await?.json;
        if drop_blank_identities(&mut state) {
            push(terraform, state).await?;
        }
        Ok(())
    }

    /// It edits the state, since `import` takes a password as a process argument, and a whole run
    /// for each resource.
    pub(super) async fn record(&mut self, entries: &[Value]) -> Result<(), RepairError> {
        let mut state = self.save_state().await?;
        if state["lineage"].as_str().is_none_or(str::is_empty) {
            state = json!({ "version": 4, "lineage": format!("{:032x}", rand::random::<u128>()) });
        }
        // Terraform merges the entries of one resource, and refuses an instance that is there twice.
        let resources = state["resources"].as_array().into_iter().flatten();
        state["resources"] = resources.chain(entries).cloned().collect();
        push(self.terraform()?, state).await
    }

    /// Returns the state, and saves it if no earlier repair has.
    async fn save_state(&mut self) -> Result<Value, RepairError> {
        let terraform = self.terraform()?;
        let state = terraform.pull().await?.json;
        if self.saved_state.is_none() && !state.is_null() {
            let copy = self.save("state", format!("{state:#}\n"))?;
            let (program, file) = (terraform.engine().program(), copy.to_string_lossy());
            let folder = terraform.directory().to_string_lossy();
            let undo = [
                "env", "-C", &folder, program, "state", "push", "-force", &file,
            ];
            self.note_copy("the state, secrets included,", &copy, &shell::line(undo));
            self.saved_state = Some(copy);
        }
        Ok(state)
    }
}

/// Terraform refuses the push if another run has written the state since it was read.
async fn push(terraform: &Terraform, mut state: Value) -> Result<(), RepairError> {
    state["serial"] = json!(state["serial"].as_u64().unwrap_or(0) + 1);
    // Only its owner can read a temporary file.
    let file = NamedTempFile::new()
        .and_then(|mut file| file.write_all(state.to_string().as_bytes()).map(|()| file));
    let file = file.map_err(unwritable(&std::env::temp_dir()))?;
    let path = file.path().to_string_lossy();
    terraform
        .call(&["state", "push", "-no-color", &path])
        .await?;
    Ok(())
}

/// A failed create of the `kubernetes` provider leaves an identity of nulls, and every later
/// refresh then fails with "Unexpected Identity Change". Returns whether there was one.
fn drop_blank_identities(state: &mut Value) -> bool {
    let resources = state["resources"].as_array_mut().into_iter().flatten();
    let instances = resources
        .flat_map(|resource| resource["instances"].as_array_mut())
        .flatten();
    let is_blank = |identity: &Value| {
        identity
            .as_object()
            .is_some_and(|parts| parts.values().all(Value::is_null))
    };
    let blank = instances.filter(|instance| is_blank(&instance["identity"]));
    blank
        .filter_map(|instance| instance.as_object_mut()?.remove("identity"))
        .count()
        > 0
}
