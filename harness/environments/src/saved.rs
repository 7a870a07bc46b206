//! A directory's saved plan, and the record of what it was made from.

use std::fs::{self, DirBuilder, File, OpenOptions, TryLockError};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use argocd_stack_token::{format_time, now};
use serde::{Deserialize, Serialize};

use super::code::{Code, digest};
use super::failure::{Cause, Failure};
use super::paths::STORE;
use super::runner::Task;
use super::settings::Settings;

#[derive(Deserialize, Serialize)]
pub(super) struct Record {
    pub code: Code,
    pub settings: Settings,
    pub provisional: bool,
    pub content: Content,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Content {
    /// Terraform itself refuses such a plan once the state has moved.
    Changes {
        digest: String,
    },
    Nothing {
        state: String,
    },
    Waiting,
    Applied,
}

pub(super) struct Saved {
    folder: PathBuf,
}

impl Saved {
    pub fn new(root: &Path, task: Task) -> Self {
        let name = task.directory.path.replace('%', "%25").replace('/', "%2F");
        let environment = root.join(STORE).join(&task.environment.name);
        let folder = environment.join(name.replace('.', "%2E"));
        Self { folder }
    }

    pub fn plan(&self) -> PathBuf {
        self.folder.join("saved.tfplan")
    }

    /// Terraform keeps the mode of a file that it writes over.
    pub fn start_plan(&self) -> io::Result<()> {
        self.remove_plan()?;
        private(&self.plan()).map(drop)
    }

    pub fn plan_digest(&self) -> io::Result<String> {
        Ok(digest(&fs::read(self.plan())?))
    }

    pub fn record(&self) -> Result<Record, Failure> {
        let text = fs::read(self.folder.join("record.json")).unwrap_or_default();
        serde_json::from_slice(&text).map_err(|_| Failure::stale("There is no saved plan"))
    }

    /// A plan holds secrets, so it stays only while it can be applied.
    pub fn keep(&self, record: &Record) -> io::Result<()> {
        if !matches!(record.content, Content::Changes { .. }) {
            self.remove_plan()?;
        }
        let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
        file.write_all(&serde_json::to_vec(record)?)?;
        file.persist(self.folder.join("record.json"))?;
        Ok(())
    }

    pub fn discard(&self) -> io::Result<()> {
        remove(&self.folder.join("record.json"))?;
        self.remove_plan()
    }

    /// Keeps other runs in this checkout away until the file is dropped.
    pub fn lock(&self) -> Result<File, Failure> {
        let path = self.folder.join("lock");
        let open = || {
            DirBuilder::new()
                .recursive(true)
                .mode(0o700)
                .create(&self.folder)?;
            if let Some(store) = self.folder.ancestors().nth(2) {
                private(&store.join(".gitignore"))?.write_all(b"*\n")?;
            }
            private(&path)
        };
        let mut file = open().map_err(|error| {
            let folder = self.folder.display();
            Failure::new(Cause::Other, format!("Cannot write to {folder}: {error}"))
        })?;
        match file.try_lock() {
            Ok(()) => {
                file.set_len(0)?;
                let (id, since) = (std::process::id(), format_time(now()));
                write!(file, "argocd-stack, process {id}, since {since}")?;
                Ok(file)
            }
            Err(TryLockError::WouldBlock) => {
                let holder = fs::read_to_string(path)?;
                let message = format!("Another run is at work in this checkout.\nWho: {holder}");
                Err(Failure::new(Cause::Locked, message))
            }
            Err(TryLockError::Error(error)) => Err(error.into()),
        }
    }

    fn remove_plan(&self) -> io::Result<()> {
        remove(&self.plan())
    }
}

pub(super) fn private(path: &Path) -> io::Result<File> {
    let mut options = OpenOptions::new();
    options.write(true).create(true).mode(0o600).open(path)
}

pub(super) fn remove(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        result => result,
    }
}
