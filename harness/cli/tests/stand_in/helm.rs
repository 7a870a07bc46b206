//! The Secret in which Helm records one revision of a release.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::{Value, json};

use super::objects::{merged, secret};
use super::request::NAMESPACE;

/// Use it as `Release { status: "failed", ..Release::default() }.secret()`.
#[derive(Clone)]
pub struct Release<'a> {
    pub name: &'a str,
    pub namespace: &'a str,
    pub revision: u32,
    pub status: &'a str,
    pub chart: &'a str,
    /// The values that the user gave.
    pub config: Value,
    pub manifest: &'a str,
    pub first_deployed: &'a str,
}

impl Default for Release<'_> {
    fn default() -> Self {
        Self {
            name: "argocd",
            namespace: NAMESPACE,
            revision: 1,
            status: "deployed",
            chart: "argo-cd",
            config: json!({}),
            manifest: "",
            first_deployed: "2026-01-01T00:00:00Z",
        }
    }
}

impl Release<'_> {
    pub fn secret(&self) -> Value {
        self.secret_with(json!({}))
    }

    /// The Secret, with a merge patch applied to the record inside it.
    pub fn secret_with(&self, patch: Value) -> Value {
        let record = json!({
            "name": self.name, "namespace": self.namespace, "version": self.revision,
            "info": {
                "status": self.status,
                "first_deployed": self.first_deployed, "last_deployed": self.first_deployed,
            },
            "chart": { "metadata": { "name": self.chart, "version": "1.0.0" }, "values": {} },
            "config": self.config, "manifest": self.manifest,
        });
        let mut gzip = GzEncoder::new(Vec::new(), Compression::default());
        write!(gzip, "{}", merged(record, patch)).unwrap();
        let packed = BASE64_STANDARD.encode(gzip.finish().unwrap());
        let name = format!("sh.helm.release.v1.{}.v{}", self.name, self.revision);
        let labels = json!({
            "owner": "helm", "name": self.name,
            "status": self.status, "version": self.revision.to_string(),
        });
        let metadata = json!({ "namespace": self.namespace, "labels": labels });
        merged(
            secret(&name, &[("release", &packed)]),
            json!({ "type": "helm.sh/release.v1", "metadata": metadata }),
        )
    }
}
