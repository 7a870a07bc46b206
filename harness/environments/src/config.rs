//! The environments of a repository.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::environment::Environment;
use crate::file;

const FILE_NAME: &str = "argocd-stack.toml";
/// What counts where there is no config file.
const DEFAULT: &[u8] = b"environments.default.directories = ['.']";
const LARGEST: u64 = 1 << 20;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ConfigError {
    #[error("cannot read {0}: {1}")]
    Read(PathBuf, io::Error),
    #[error("{file}, line {line}: {problem}")]
    Invalid {
        file: PathBuf,
        line: usize,
        problem: String,
    },
    #[error("there is no environment {name:?}; there are {known:?}")]
    UnknownEnvironment { name: String, known: Vec<String> },
    #[error(
        "environment {environment:?} lists {path:?}, which is not there: paths start at the config file"
    )]
    MissingPath { environment: String, path: String },
    #[error("cannot tell what changed since {reference:?}: {problem}")]
    Git { reference: String, problem: String },
    #[error("this change edits the own directories of {0:?}: make one change for each environment")]
    SeveralEnvironments(Vec<String>),
}

#[derive(Clone, Debug)]
pub struct Config {
    /// The directory where its paths start. It is canonical, as the paths from Git are.
    pub(crate) root: PathBuf,
    pub(crate) file: Option<PathBuf>,
    pub(crate) environments: Vec<Environment>,
}

impl Config {
    /// Reads `path`, or else `argocd-stack.toml` in the current directory. Without that file, the
    /// current directory is the only environment.
    pub fn load(path: Option<&Path>) -> Result<Self, ConfigError> {
        let file = path.unwrap_or(Path::new(FILE_NAME));
        let unreadable = |error| ConfigError::Read(file.into(), error);
        let folder = file.parent().filter(|it| !it.as_os_str().is_empty());
        let root = folder.unwrap_or(Path::new(".")).canonicalize();
        let root = root.map_err(unreadable)?;
        let exists = path.is_some() || file.symlink_metadata().is_ok();
        let bytes = exists.then(|| read(file)).transpose().map_err(unreadable)?;
        let parsed = file::parse(bytes.as_deref().unwrap_or(DEFAULT));
        Ok(Self {
            file: bytes.and(file.file_name()).map(|name| root.join(name)),
            root,
            environments: parsed.map_err(|(line, problem)| ConfigError::Invalid {
                file: file.into(),
                line,
                problem,
            })?,
        })
    }

    pub fn environments(&self) -> &[Environment] {
        &self.environments
    }

    pub fn environment(&self, name: &str) -> Result<&Environment, ConfigError> {
        let found = self.environments.iter().find(|it| it.name == name);
        found.ok_or_else(|| ConfigError::UnknownEnvironment {
            name: name.into(),
            known: self.environments.iter().map(|it| it.name.clone()).collect(),
        })
    }
}

fn read(file: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut file = File::open(file)?.take(LARGEST + 1);
    match file.read_to_end(&mut bytes)? as u64 {
        0..=LARGEST => Ok(bytes),
        _ => Err(io::Error::other("it is larger than 1 MiB")),
    }
}
