//! The config file as it is written.

use std::collections::BTreeMap;

use serde::de::{MapAccess, Visitor, value::MapAccessDeserializer};
use serde::{Deserialize, Deserializer};
use toml::Spanned;

/// An offset in the file, and what is wrong there.
pub(super) type Fault = (usize, String);
pub(super) type Checked<T> = Result<T, Fault>;

pub(super) fn fault<T>(at: &Spanned<T>, problem: impl ToString) -> Fault {
    (at.span().start, problem.to_string())
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct File {
    pub engine: Option<Spanned<String>>,
    #[serde(default)]
    pub environments: BTreeMap<Spanned<String>, Environment>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with directories")]
pub(super) struct Environment {
    pub directories: Vec<Spanned<Directory>>,
    #[serde(default)]
    pub shared: Vec<Spanned<String>>,
    #[serde(default)]
    pub allow_deletions: bool,
    #[serde(default)]
    pub approvals: Vec<Spanned<Approval>>,
    pub runner: Option<Runner>,
}

#[derive(Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a table with context, namespace and repository"
)]
pub(super) struct Runner {
    pub context: Spanned<String>,
    pub namespace: Spanned<String>,
    pub repository: Spanned<String>,
    #[serde(default)]
    pub secrets: Vec<Spanned<String>>,
    #[serde(default)]
    pub config_maps: Vec<Spanned<String>>,
    pub image: Option<Spanned<String>>,
    pub drift_schedule: Option<Spanned<String>>,
}

/// A directory's table, or only its path. An untagged enum would lose the place of a fault.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, remote = "Self")]
pub(super) struct Directory {
    pub path: String,
    #[serde(default)]
    pub after: Vec<Spanned<String>>,
    #[serde(default)]
    pub imports: Vec<Import>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with address and id")]
pub(super) struct Import {
    pub address: Spanned<String>,
    pub id: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with address and expires")]
pub(super) struct Approval {
    pub address: Option<Spanned<String>>,
    pub argocd_version: Option<String>,
    pub expires: Spanned<toml::Value>,
    pub reason: Option<String>,
}

impl<'de> Deserialize<'de> for Directory {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

impl<'de> Visitor<'de> for Directory {
    type Value = Self;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("a path, or a table with a path")
    }

    fn visit_str<E>(mut self, path: &str) -> Result<Self, E> {
        self.path = path.into();
        Ok(self)
    }

    fn visit_map<M: MapAccess<'de>>(self, table: M) -> Result<Self, M::Error> {
        // `remote = "Self"` makes this the derived reader of a table.
        Self::deserialize(MapAccessDeserializer::new(table))
    }
}

pub(super) fn path_of(listed: &Spanned<Directory>) -> Spanned<String> {
    Spanned::new(listed.span(), listed.get_ref().path.clone())
}
