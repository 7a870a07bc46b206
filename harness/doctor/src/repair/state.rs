//! The repairs that change Terraform's state or its lock, each of which is saved first.

use std::fs;

use argocd_stack_terraform::Terraform;
use argocd_stack_terraform::lock::{self, Lock};
use tempfile::NamedTempFile;

use super::copies::unwritable;
use super::repairer::{Outcome, RepairError, Repairer};
use crate::prelude::*;

impl Repairer<'_> {
    pub(super) fn remove_lock_file(&self) -> Outcome {
        let Lock::Abandoned { file, .. } = lock::read(self.terraform()?.directory()) else {
            return Err(RepairError::Changed("the state's lock".into()));
        };
        let copy = self.save("lock", fs::read(&file).map_err(unwritable(&file))?)?;
        let undo = ["cp", &copy.to_string_lossy(), &file.to_string_lossy()];
        self.note_copy("the lock file", &copy, &shell::line(undo));
        fs::remove_file(&file).map_err(unwritable(&file))
    }

    pub(super) async fn untaint(&mut self, address: &str) -> Outcome {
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
    pub(super) async fn record(&mut self, entries: &[Value]) -> Outcome {
        let mut state = self.save_state().await?;
        if state["lineage"].as_str().is_none_or(str::is_empty) {
            state = json!({ "version": 4, "lineage": format!("{:032x}", rand::random::<u128>()) });
        }
        // Terraform merges the entries of one resource, and refuses a duplicate instance.
        let resources = state["resources"].as_array().into_iter().flatten();
        state["resources"] = resources.chain(entries).cloned().collect();
        push(self.terraform()?, state).await
    }

    /// It edits the state, since an apply either cannot be planned or would upgrade the release.
    pub(super) async fn set_chart(&mut self, module: &str, path: &str) -> Outcome {
        let mut state = self.save_state().await?;
        let mut resources = state["resources"].as_array_mut().into_iter().flatten();
        let release = resources.find(|it| {
            it["module"] == module && it["type"] == "helm_release" && it["name"] == "bootstrap"
        });
        let chart = release.and_then(|it| it.pointer_mut("/instances/0/attributes/chart"));
        *chart.ok_or(RepairError::Changed("the state".into()))? = path.into();
        push(self.terraform()?, state).await
    }

    /// Returns the state, and saves it if no earlier repair has.
    async fn save_state(&mut self) -> Outcome<Value> {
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
async fn push(terraform: &Terraform, mut state: Value) -> Outcome {
    state["serial"] = json!(state["serial"].as_u64().unwrap_or(0) + 1);
    // Only its owner can read a temporary file.
    let file = NamedTempFile::new().map_err(unwritable(&std::env::temp_dir()))?;
    fs::write(&file, state.to_string()).map_err(unwritable(file.path()))?;
    let push = ["state", "push", "-no-color", &file.path().to_string_lossy()];
    Ok(terraform.call(&push).await.map(drop)?)
}

/// A failed create of the `kubernetes` provider leaves an identity of nulls, and every later
/// refresh then fails with "Unexpected Identity Change". Returns whether there was one.
fn drop_blank_identities(state: &mut Value) -> bool {
    let resources = state["resources"].as_array_mut().into_iter().flatten();
    let lists = resources.filter_map(|resource| resource["instances"].as_array_mut());
    let mut has_dropped = false;
    for instance in lists.flatten().filter_map(Value::as_object_mut) {
        let identity = instance.get("identity").and_then(Value::as_object);
        if identity.is_some_and(|parts| parts.values().all(Value::is_null)) {
            has_dropped |= instance.remove("identity").is_some();
        }
    }
    has_dropped
}
