use std::path::PathBuf;
use std::str::FromStr;

use crate::cache;
use crate::error::{Error, Result};

/// Short enough for the nodes' host names, which contain it.
const MAX_LENGTH: usize = 24;

/// A lab's name. Labs with different names share nothing but tools and images.
#[derive(Clone, Debug, PartialEq, Eq, derive_more::Display)]
pub struct Name(String);

impl Name {
    pub(crate) fn directory(&self) -> Result<PathBuf> {
        Ok(cache::root()?.join("labs").join(&self.0))
    }

    /// All users share Docker, so the name there also depends on whose cache holds the lab.
    pub(crate) fn in_docker(&self) -> Result<String> {
        let owner = cache::fingerprint(self.directory()?.as_os_str().as_encoded_bytes());
        Ok(format!("argocd-stack-{self}-{}", &owner[..6]))
    }
}

impl FromStr for Name {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
        let starts_well = name.starts_with(|c: char| c.is_ascii_alphanumeric());
        if starts_well && name.len() <= MAX_LENGTH && name.chars().all(allowed) {
            return Ok(Self(name.to_owned()));
        }
        Err(Error::unusable(
            format!("{name:?} cannot name a lab"),
            format!(
                "Use up to {MAX_LENGTH} lower-case letters, digits and hyphens, with no hyphen first"
            ),
        ))
    }
}

#[cfg(test)]
#[path = "../tests/unit/name.rs"]
mod tests;
