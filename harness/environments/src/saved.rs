//! A directory's saved plan, and the record of what it was made from.

use std::fs::{self, DirBuilder, File, OpenOptions, TryLockError};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use argocd_stack_token::{format_time, now};
use serde::{Deserialize, Serialize};

use crate::digests::{Digests, digest};
use crate::failure::{Cause, Failure, Step};
use crate::paths::STORE;

/// It is stored as JSON, which later releases must still read.
#[derive(Deserialize, Serialize)]
pub(crate) struct Record {
    pub code: Digests,
    pub settings: Digests,
    pub provisional: bool,
    pub content: Content,
    #[serde(default)]
    pub destroy: bool,
    /// The commit that a runner planned.
    pub commit: Option<String>,
    /// The Job that applies the plan, for as long as nobody here has seen it end.
    pub job: Option<String>,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Content {
    /// A plan file with this digest. Terraform itself refuses it once the state has changed.
    Changes { digest: String },
    /// No changes, at this version of the state.
    Nothing { state: String },
    /// It can be planned only once an earlier directory is applied.
    Waiting,
    /// The plan is applied, and its file removed.
    Applied,
}

pub(crate) struct Saved {
    folder: PathBuf,
}

impl Saved {
    pub fn new(root: &Path, environment: &str, directory: &str) -> Self {
        let name = directory.replace('%', "%25").replace('/', "%2F");
        let name = name.replace('.', "%2E");
        let folder = root.join(STORE).join(environment).join(name);
        Self { folder }
    }

    pub fn plan(&self) -> PathBuf {
        self.folder.join("saved.tfplan")
    }

    pub fn plan_digest(&self) -> io::Result<String> {
        Ok(digest(&fs::read(self.plan())?))
    }

    pub fn record(&self) -> Step<Record> {
        let text = fs::read(self.folder.join("record.json")).unwrap_or_default();
        serde_json::from_slice(&text).map_err(|_| Failure::stale("There is no saved plan"))
    }

    /// Writes the record. The plan file holds secrets, so it stays only while it can be applied.
    pub fn keep(&self, record: &Record) -> Step {
        if !matches!(record.content, Content::Changes { .. }) {
            remove(&self.plan())?;
        }
        let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
        file.write_all(&serde_json::to_vec(record)?)?;
        Ok(file.persist(self.folder.join("record.json")).map(drop)?)
    }

    pub fn discard(&self) -> io::Result<()> {
        remove(&self.folder.join("record.json"))?;
        remove(&self.plan())
    }

    /// Keeps other runs in this checkout away until the file is dropped.
    pub fn lock(&self) -> Step<File> {
        let path = self.folder.join("lock");
        let open = || {
            (DirBuilder::new().recursive(true).mode(0o700)).create(&self.folder)?;
            if let Some(store) = self.folder.ancestors().nth(2) {
                private(&store.join(".gitignore"))?.write_all(b"*\n")?;
            }
            private(&path)
        };
        let folder = self.folder.display();
        let unwritable = |error| Cause::Other.with(format!("Cannot write to {folder}: {error}"));
        let mut file = open().map_err(unwritable)?;
        let locked = file.try_lock();
        if let Err(TryLockError::WouldBlock) = locked {
            let holder = fs::read_to_string(path)?;
            let message = format!("Another run is at work in this checkout.\nWho: {holder}");
            return Err(Cause::Locked.with(message));
        }
        locked.map_err(io::Error::from)?;
        file.set_len(0)?;
        let (id, since) = (std::process::id(), format_time(now()));
        write!(file, "argocd-stack, process {id}, since {since}")?;
        Ok(file)
    }
}

pub(crate) fn private(path: &Path) -> io::Result<File> {
    let mut options = OpenOptions::new();
    options.write(true).create(true).mode(0o600).open(path)
}

pub(crate) fn remove(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        result => result,
    }
}
