//! Helm's releases, from the Secrets in which it keeps them.

use std::collections::BTreeMap;
use std::io::Read;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::read::GzDecoder;
use serde::Deserialize;
use serde_json::Value;

use super::{Seen, Sight};
use crate::json::Json;

pub(crate) const HANDOVER: &str = "argocd-handover";

/// The last revision of a release.
pub(crate) struct Release<'a> {
    pub name: &'a str,
    pub revision: u32,
    pub status: &'a str,
    pub secret: &'a Value,
    /// Whether any revision ever succeeded.
    pub was_deployed: bool,
}

impl Seen {
    pub fn releases(&self) -> Sight<BTreeMap<&str, Release<'_>>> {
        let secrets = self.secrets.as_ref()?.iter();
        let mut records: Vec<_> = secrets
            .filter(|secret| secret.label("owner") == "helm")
            .collect();
        let revision = |secret: &Value| secret.label("version").parse().unwrap_or(0);
        records.sort_by_key(|secret| revision(secret));
        let mut releases = BTreeMap::<&str, Release>::new();
        for secret in records {
            let (name, status) = (secret.label("name"), secret.label("status"));
            let was_deployed = matches!(status, "deployed" | "superseded")
                || releases
                    .get(name)
                    .is_some_and(|earlier| earlier.was_deployed);
            let revision = revision(secret);
            releases.insert(
                name,
                Release {
                    name,
                    revision,
                    status,
                    secret,
                    was_deployed,
                },
            );
        }
        Ok(releases)
    }
}

impl Release<'_> {
    /// Helm's whole record, or `Null` if it cannot be read.
    pub fn record(&self) -> Value {
        let read = || {
            let packed = BASE64_STANDARD
                .decode(self.secret.decoded("release")?)
                .ok()?;
            let mut json = Vec::new();
            GzDecoder::new(&packed[..]).read_to_end(&mut json).ok()?;
            serde_json::from_slice(&json).ok()
        };
        read().unwrap_or_default()
    }

    pub fn objects(&self) -> Vec<Value> {
        let record = self.record();
        let documents = yaml_serde::Deserializer::from_str(record["manifest"].text());
        (documents.map_while(|document| Value::deserialize(document).ok())).collect()
    }
}
