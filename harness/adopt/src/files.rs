//! Writes whole files into the user's directory, and can put everything back as it was.

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use argocd_stack_terraform::Terraform;

use crate::error::{AdoptError, Result, at};

const TEMPORARY: &str = "# Written by `argocd-stack adopt`. Delete this file after the apply.";

/// A file's text and mode, or `None` where there is no file.
type Content = Option<(String, u32)>;

pub struct Files {
    pub terraform: Terraform,
    pub temporary: Vec<PathBuf>,
    pub lasting: Vec<PathBuf>,
    /// What each file was before its first change.
    originals: BTreeMap<PathBuf, Content>,
}

impl Files {
    pub fn new(terraform: &Terraform) -> Self {
        Self {
            terraform: terraform.clone(),
            temporary: Vec::new(),
            lasting: Vec::new(),
            originals: BTreeMap::new(),
        }
    }

    pub fn read(&self, name: &str) -> Result<Option<String>> {
        let path = self.terraform.directory().join(name);
        match fs::read_to_string(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            other => other.map(Some).map_err(at(path)),
        }
    }

    /// Reads a file that an earlier run wrote, known by `marker`, and refuses any other.
    pub fn read_own(&self, name: &str, marker: &str) -> Result<Option<String>> {
        match self.read(name)? {
            Some(text) if !text.contains(marker) => Err(AdoptError::Configuration(format!(
                "{name} is in the way, and adopt did not write it. Rename it"
            ))),
            text => Ok(text),
        }
    }

    /// Replaces what an earlier run wrote. With no blocks, there is no file.
    pub fn write_temporary(&mut self, name: &str, blocks: Vec<String>) -> Result<()> {
        self.read_own(name, TEMPORARY)?;
        let text = (!blocks.is_empty()).then(|| format!("{TEMPORARY}\n\n{}", blocks.join("\n")));
        self.temporary.retain(|file| file != name);
        self.temporary.extend(text.is_some().then(|| name.into()));
        self.change(name, text, None)
    }

    /// Without a `mode`, a file that exists keeps its own.
    pub fn write_lasting(&mut self, name: &str, text: String, mode: Option<u32>) -> Result<()> {
        self.lasting.retain(|file| file != name);
        self.lasting.push(name.into());
        self.change(name, Some(text), mode)
    }

    /// Undoes every change. If one file fails, the others are still put back.
    pub fn restore(&mut self) -> Result<()> {
        let originals = std::mem::replace(self, Self::new(&self.terraform)).originals;
        let restore = |(path, content): (PathBuf, _)| put(&path, content).map_err(at(&path));
        originals.into_iter().map(restore).fold(Ok(()), Result::and)
    }

    fn change(&mut self, name: &str, text: Option<String>, mode: Option<u32>) -> Result<()> {
        // A link stays a link, and the file that it leads to is changed.
        let path = self.terraform.directory().join(name);
        let path = fs::canonicalize(&path).unwrap_or(path);
        let old_mode = fs::metadata(&path).map_or(0o644, |file| file.permissions().mode());
        let original = self.read(name)?.map(|text| (text, old_mode));
        put(&path, text.map(|text| (text, mode.unwrap_or(old_mode)))).map_err(at(&path))?;
        self.originals.entry(path).or_insert(original);
        Ok(())
    }
}

fn put(path: &Path, content: Content) -> io::Result<()> {
    let Some((text, mode)) = content else {
        return match path.exists() {
            true => fs::remove_file(path),
            false => Ok(()),
        };
    };
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(Path::new(".")))?;
    file.write_all(text.as_bytes())?;
    file.as_file()
        .set_permissions(Permissions::from_mode(mode))?;
    file.as_file().sync_all()?;
    Ok(file.persist(path).map(drop)?)
}
