use std::io;
use std::path::{Path, PathBuf};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Something that the user has to provide or correct.
    #[error("{problem}. {remedy}.")]
    Unusable { problem: String, remedy: String },

    #[error("could not use {}", path.display())]
    File { path: PathBuf, source: io::Error },

    #[error("could not start `{command}`")]
    Start { command: String, source: io::Error },

    #[error("`{command}` failed:\n{output}")]
    Command { command: String, output: String },

    #[error("`{command}` did not print JSON")]
    Json {
        command: String,
        source: serde_json::Error,
    },

    #[error("could not install {package} from conda-forge. Check the network, then try again")]
    Package {
        package: String,
        source: Box<dyn std::error::Error + Send + Sync>,
    },
}

impl Error {
    pub(crate) fn unusable(problem: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self::Unusable {
            problem: problem.into(),
            remedy: remedy.into(),
        }
    }
}

/// Adds the path that an I/O error lacks.
pub(crate) trait At<T> {
    fn at(self, path: &Path) -> Result<T>;
}

impl<T, E: Into<io::Error>> At<T> for Result<T, E> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(|source| Error::File {
            path: path.to_owned(),
            source: source.into(),
        })
    }
}
