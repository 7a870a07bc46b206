//! Writing into the user's directory, whole files at a time, and never over the user's own.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::error::{AdoptError, Result, at};
use argocd_stack_terraform::Terraform;

const TEMPORARY: &str = "# Written by `argocd-stack adopt`. Delete this file after the apply.";

pub struct Files<'a> {
    pub terraform: &'a Terraform,
    pub temporary: Vec<PathBuf>,
    pub lasting: Vec<PathBuf>,
}

impl<'a> Files<'a> {
    pub fn new(terraform: &'a Terraform) -> Self {
        Self {
            terraform,
            temporary: Vec::new(),
            lasting: Vec::new(),
        }
    }

    pub fn read(&self, name: impl AsRef<Path>) -> Result<Option<String>> {
        let path = self.terraform.directory().join(name);
        match fs::read_to_string(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            other => other.map(Some).map_err(at(path)),
        }
    }

    /// Replaces what an earlier run wrote. With no blocks, there is no file.
    pub fn write_temporary(
        &mut self,
        name: &str,
        blocks: impl Iterator<Item = String>,
    ) -> Result<()> {
        let path = self.terraform.directory().join(name);
        let earlier = self.read(name)?;
        if earlier
            .as_ref()
            .is_some_and(|text| !text.contains(TEMPORARY))
        {
            return Err(AdoptError::Configuration(format!(
                "{} is in the way, and adopt did not write it. Rename it",
                path.display()
            )));
        }
        self.temporary.retain(|file| file != Path::new(name));
        let blocks: Vec<_> = blocks.collect();
        if blocks.is_empty() {
            return earlier.map_or(Ok(()), |_| fs::remove_file(&path).map_err(at(&path)));
        }
        self.temporary.push(name.into());
        replace(
            &path,
            &format!("{TEMPORARY}\n\n{}", blocks.join("\n")),
            false,
        )
    }

    pub fn write_lasting(
        &mut self,
        name: impl AsRef<Path>,
        text: &str,
        private: bool,
    ) -> Result<()> {
        self.list_as_lasting(&name);
        replace(&self.terraform.directory().join(name), text, private)
    }

    pub fn list_as_lasting(&mut self, name: impl AsRef<Path>) {
        if !self.lasting.iter().any(|file| file == name.as_ref()) {
            self.lasting.push(name.as_ref().into());
        }
    }
}

/// A file that exists keeps its mode unless it is private, and a link stays a link.
fn replace(path: &Path, text: &str, private: bool) -> Result<()> {
    let target = fs::canonicalize(path).unwrap_or(path.into());
    let write = || {
        let mut file = tempfile::NamedTempFile::new_in(target.parent().unwrap_or(Path::new(".")))?;
        file.write_all(text.as_bytes())?;
        match fs::metadata(&target) {
            _ if private => {}
            Ok(existing) => file.as_file().set_permissions(existing.permissions())?,
            #[cfg(unix)]
            Err(_) => (file.as_file())
                .set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o644))?,
            #[cfg(not(unix))]
            Err(_) => {}
        }
        file.as_file().sync_all()?;
        file.persist(&target)?;
        Ok(())
    };
    write().map_err(at(path))
}
