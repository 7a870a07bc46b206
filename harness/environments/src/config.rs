//! The environments of a repository.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::file;
use argocd_stack_guard::Policy;
use argocd_stack_terraform::Engine;

const FILE_NAME: &str = "argocd-stack.toml";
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
    /// Where its paths start. Canonical, as the paths from Git are.
    pub(super) root: PathBuf,
    pub(super) file: Option<PathBuf>,
    pub(super) environments: Vec<Environment>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Environment {
    pub(super) name: String,
    pub(super) engine: Option<Engine>,
    pub(super) directories: Vec<Directory>,
    pub(super) shared: Vec<String>,
    pub(super) policy: Policy,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Directory {
    pub path: String,
    /// All that come before it, directly or not.
    pub upstream: BTreeSet<String>,
    /// As import blocks.
    pub imports: String,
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
        if path.is_none() && file.symlink_metadata().is_err() {
            return Ok(Self {
                root,
                file: None,
                environments: vec![Environment::current_directory()],
            });
        }
        let parsed = file::parse(read(file).map_err(unreadable)?);
        Ok(Self {
            file: file.file_name().map(|name| root.join(name)),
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

impl Environment {
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn policy(&self) -> &Policy {
        &self.policy
    }

    fn current_directory() -> Self {
        Self {
            name: "default".into(),
            engine: None,
            directories: vec![Directory {
                path: ".".into(),
                ..Directory::default()
            }],
            shared: Vec::new(),
            policy: Policy::default(),
        }
    }
}

fn read(file: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    match File::open(file)?
        .take(LARGEST + 1)
        .read_to_end(&mut bytes)? as u64
    {
        0..=LARGEST => Ok(bytes),
        _ => Err(io::Error::other("it is larger than 1 MiB")),
    }
}
