//! The repairs that change Terraform's state, which is saved first.

use std::io::{self, Write};
use std::path::Path;

use argocd_stack_token::now;
use serde_json::{Value, json};
use tempfile::NamedTempFile;

use super::{RepairError, Repairer};
use crate::engine;
use crate::json::Json;
use argocd_stack_terraform::Terraform;
use argocd_stack_terraform::lock::{self, Lock};

impl Repairer<'_> {
    pub(super) fn remove_lock_file(&self) -> Result<(), RepairError> {
        match lock::read(self.terraform()?.directory()) {
            Lock::Abandoned { file, .. } => std::fs::remove_file(&file).map_err(unwritable(&file)),
            Lock::Held(_) => Err(RepairError::Changed("the state's lock".into())),
            Lock::Unseen => Ok(()),
        }
    }

    pub(super) async fn untaint(&mut self, address: &str) -> Result<(), RepairError> {
        self.save_state().await?;
        let terraform = self.terraform()?;
        engine::run(terraform, &["untaint", "-no-color", address]).await?;
        let mut state = engine::state(terraform).await?;
        if drop_blank_identities(&mut state) {
            push(terraform, state).await?;
        }
        Ok(())
    }

    /// Not `import`, which takes a password as a process argument, and a whole run for each resource.
    pub(super) async fn record(&mut self, entries: &[Value]) -> Result<(), RepairError> {
        self.save_state().await?;
        let terraform = self.terraform()?;
        let mut state = engine::state(terraform).await?;
        if state["lineage"].text().is_empty() {
            state = json!({ "version": 4, "lineage": format!("{:032x}", rand::random::<u128>()) });
        }
        let mut resources = state["resources"].items().to_vec();
        for entry in entries {
            insert(&mut resources, entry)?;
        }
        state["resources"] = resources.into();
        push(terraform, state).await
    }

    async fn save_state(&mut self) -> Result<(), RepairError> {
        if self.saved_state.is_some() {
            return Ok(());
        }
        let terraform = self.terraform()?;
        let state = engine::state(terraform).await?;
        if state.is_null() {
            return Ok(());
        }
        // The usual .gitignore covers this name.
        let name = format!(
            "terraform.tfstate.recover-{}-{}.backup",
            now(),
            state["serial"].number()
        );
        let path = terraform.directory().join(name);
        let file = private_file(terraform.directory(), &state).map_err(unwritable(&path))?;
        file.persist(&path)
            .map_err(|failure| unwritable(&path)(failure.error))?;
        self.saved_state = Some(path);
        Ok(())
    }
}

/// It is refused if another run has written the state since this one was read.
async fn push(terraform: &Terraform, mut state: Value) -> Result<(), RepairError> {
    state["serial"] = json!(state["serial"].number() + 1);
    let folder = std::env::temp_dir();
    let file = private_file(&folder, &state).map_err(unwritable(&folder))?;
    engine::run(
        terraform,
        &["state", "push", "-no-color", &file.path().to_string_lossy()],
    )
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
        identity.is_object() && identity.entries().all(|(_, part)| part.is_null())
    };
    let blank = instances.filter(|instance| is_blank(&instance["identity"]));
    blank
        .filter_map(|instance| instance.as_object_mut()?.remove("identity"))
        .count()
        > 0
}

fn insert(resources: &mut Vec<Value>, entry: &Value) -> Result<(), RepairError> {
    let is_same = |other: &&mut Value| {
        ["module", "mode", "type", "name"]
            .iter()
            .all(|key| other[key] == entry[key])
    };
    let Some(resource) = resources.iter_mut().find(is_same) else {
        resources.push(entry.clone());
        return Ok(());
    };
    let (mut instances, new) = (
        resource["instances"].items().to_vec(),
        &entry["instances"][0],
    );
    if instances
        .iter()
        .any(|instance| instance["index_key"] == new["index_key"])
    {
        return Err(RepairError::Changed("the state".into()));
    }
    instances.push(new.clone());
    resource["instances"] = instances.into();
    Ok(())
}

/// Only its owner can read a temporary file.
fn private_file(folder: &Path, state: &Value) -> io::Result<NamedTempFile> {
    let mut file = NamedTempFile::new_in(folder)?;
    file.write_all(format!("{state:#}\n").as_bytes())?;
    file.as_file().sync_all()?;
    Ok(file)
}

fn unwritable(path: &Path) -> impl FnOnce(io::Error) -> RepairError {
    let path = path.into();
    |source| RepairError::File { path, source }
}
