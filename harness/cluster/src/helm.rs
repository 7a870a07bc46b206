//! Helm's releases, from the Secrets in which it keeps one record for each revision.

use std::collections::BTreeMap;
use std::io::Read;

use argocd_stack_contract::names::OFFICIAL_CHART;
use argocd_stack_contract::object::{Data, Object};
use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::read::GzDecoder;
use k8s_openapi::api::core::v1::Secret;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use serde::Deserialize;
use serde_json::Value;

/// Many times what the 1 MiB of a Secret unpacks to.
const LARGEST_RECORD: u64 = 64 << 20;

/// A release's revisions, oldest first. There is at least one.
pub struct Release<'a>(Vec<Revision<'a>>);

#[derive(Clone, Copy)]
pub struct Revision<'a> {
    /// The release's name.
    pub name: &'a str,
    pub number: u32,
    pub status: &'a str,
    pub secret: &'a Secret,
}

/// What Helm stores about a revision. The values may hold secrets.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Record {
    pub info: Info,
    pub chart: Chart,
    /// The values that the user gave.
    pub config: Value,
    manifest: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Info {
    pub description: String,
    pub first_deployed: Option<Time>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Chart {
    pub metadata: ChartMetadata,
    pub values: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ChartMetadata {
    pub name: String,
}

/// The label selector of one release's Secrets.
pub fn selector(release: &str) -> String {
    format!("owner=helm,name={release}")
}

/// The releases that these Secrets record, by name.
pub fn releases(secrets: &[Secret]) -> BTreeMap<&str, Release<'_>> {
    let records = secrets.iter().filter(|it| it.label("owner") == "helm");
    let mut revisions = Vec::from_iter(records.map(|secret| Revision {
        name: secret.label("name"),
        number: secret.label("version").parse().unwrap_or(0),
        status: secret.label("status"),
        secret,
    }));
    revisions.sort_by_key(|revision| (revision.name, revision.number));
    let releases = revisions.chunk_by(|one, next| one.name == next.name);
    releases
        .map(|all| (all[0].name, Release(all.into())))
        .collect()
}

impl<'a> Release<'a> {
    pub fn last(&self) -> Revision<'a> {
        self.0[self.0.len() - 1]
    }

    /// The last revision that succeeded.
    pub fn last_deployed(&self) -> Option<Revision<'a>> {
        let mut revisions = self.0.iter().copied();
        revisions.rfind(|revision| matches!(revision.status, "deployed" | "superseded"))
    }
}

impl Revision<'_> {
    /// Whether Helm is working on it, or was stopped while it did.
    pub fn is_unfinished(&self) -> bool {
        self.status.starts_with("pending") || self.status == "uninstalling"
    }

    /// When Helm last wrote the record, in seconds since 1970.
    pub fn changed(&self) -> Option<i64> {
        let modified = self.secret.label("modifiedAt").parse().ok();
        self.secret.created().max(modified)
    }

    /// `None` if the record cannot be read.
    pub fn record(&self) -> Option<Record> {
        let packed = BASE64_STANDARD.decode(self.secret.bytes("release")?).ok()?;
        let json = std::io::read_to_string(GzDecoder::new(&packed[..]).take(LARGEST_RECORD));
        serde_json::from_str(&json.ok()?).ok()
    }
}

impl Record {
    /// Whether its chart is the official one, or a wrapper around that.
    pub fn is_argo_cd(&self) -> bool {
        let values = [&self.config, &self.chart.values];
        self.chart.metadata.name == OFFICIAL_CHART
            || values.iter().any(|it| it[OFFICIAL_CHART].is_object())
    }

    /// The objects that the revision rendered, without its hooks.
    pub fn objects(&self) -> Vec<Value> {
        let documents = yaml_serde::Deserializer::from_str(&self.manifest);
        (documents.map_while(|document| Value::deserialize(document).ok())).collect()
    }
}
