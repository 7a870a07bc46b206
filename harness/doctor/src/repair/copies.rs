//! Private copies of whatever a repair deletes or overwrites.

use std::io::Write;
use std::path::{Path, PathBuf};

use argocd_stack_cluster::Kind;
use argocd_stack_token::now;

use super::repairer::{Outcome, RepairError, Repairer};
use crate::prelude::*;

/// What the API server adds to an object, and refuses or misreads in one that is sent to it.
const ASSIGNED: [&str; 9] = [
    "/metadata/resourceVersion",
    "/metadata/uid",
    "/metadata/creationTimestamp",
    "/metadata/deletionTimestamp",
    "/metadata/managedFields",
    // These hold a Job's own uid.
    "/spec/selector/matchLabels/controller-uid",
    "/spec/selector/matchLabels/batch.kubernetes.io~1controller-uid",
    "/spec/template/metadata/labels/controller-uid",
    "/spec/template/metadata/labels/batch.kubernetes.io~1controller-uid",
];

impl Repairer<'_> {
    /// Saves and deletes an object. Returns false if it has gone or changed since it was read.
    pub(super) async fn delete<K: Kind>(&self, object: &K) -> Outcome<bool> {
        let delete = self.target()?.delete(object);
        self.save_before(object, "create", delete).await
    }

    /// Saves an object and then sends a merge patch that drops some of its data. Returns false if
    /// it has gone or changed since it was read.
    pub(super) async fn overwrite<K: Kind>(&self, object: &K, patch: Value) -> Outcome<bool> {
        let patch = self.target()?.patch(object, patch);
        self.save_before(object, "replace", patch).await
    }

    /// Makes a write once the object is saved. `verb` is the command of kubectl that undoes it.
    async fn save_before<K: Kind>(
        &self,
        object: &K,
        verb: &str,
        write: impl Future<Output = argocd_stack_cluster::Result<bool>>,
    ) -> Outcome<bool> {
        let target = self.target()?;
        let Some(mut manifest) = target.manifest(object).await? else {
            return Ok(false);
        };
        for (parent, key) in ASSIGNED.iter().filter_map(|path| path.rsplit_once('/')) {
            let fields = manifest.pointer_mut(parent).and_then(Value::as_object_mut);
            fields.map(|fields| fields.remove(&key.replace("~1", "/")));
        }
        let (kind, name) = (K::KIND, object.name());
        let path = self.save(&format!("{kind}-{name}"), format!("{manifest:#}\n"))?;
        let written = write.await;
        if matches!(written, Ok(false)) {
            let _ = std::fs::remove_file(&path);
        } else {
            let arguments = [verb, "-f", &path.to_string_lossy()];
            let undo = shell::call(target.cluster(), "kubectl", &arguments);
            self.note_copy(&format!("{kind} {name}"), &path, &undo);
        }
        Ok(written?)
    }

    /// Writes a new file that only its owner can read, named so that the usual .gitignore has it.
    pub(super) fn save(&self, label: &str, text: impl AsRef<[u8]>) -> Outcome<PathBuf> {
        let folder = self.terraform().map_or(Path::new("."), |it| it.directory());
        let write = || {
            let mut file = tempfile::Builder::new()
                .prefix(&format!("terraform.tfstate.recover-{}-{label}-", now()))
                .suffix(".backup")
                .tempfile_in(folder)?;
            file.write_all(text.as_ref())?;
            file.as_file().sync_all()?;
            Ok(file.keep()?.1)
        };
        write().map_err(unwritable(folder))
    }

    pub(super) fn note_copy(&self, what: &str, copy: &Path, undo: &str) {
        let copy = copy.display();
        let note = format!("Saved {what} as {copy}\n  To put it back: {undo}");
        self.copies.lock().expect("no holder panics").push(note);
    }

    /// For each copy that was made since the last call: where it is, and how to put it back.
    pub fn take_copies(&self) -> Vec<String> {
        std::mem::take(&mut self.copies.lock().expect("no holder panics"))
    }
}

pub(super) fn unwritable(path: &Path) -> impl FnOnce(std::io::Error) -> RepairError + use<> {
    let path = path.into();
    |source| RepairError::File { path, source }
}
