//! What the handover's Helm release says about Argo CD, before or after a change.

use std::io::Read;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::read::GzDecoder;
use serde_json::Value;

use argocd_stack_terraform::plan::{Change as Resource, Plan};

pub(super) const HANDOVER: &str = "argocd-handover";
/// Many times what the 1 MB of a ConfigMap unpacks to.
const LARGEST_CHART: u64 = 64 << 20;

pub(super) fn is(resource: &Resource, name: &str) -> bool {
    let change = &resource.change;
    resource.kind == "helm_release"
        && (change.before["name"] == name || change.after["name"] == name)
}

pub(super) fn carries_chart(resource: &Resource) -> bool {
    let names =
        [&resource.change.before, &resource.change.after].map(|it| &it["metadata"][0]["name"]);
    resource.name == "chart" && names.iter().any(|name| *name == "argocd-chart")
}

#[derive(Default)]
pub(super) struct Release {
    /// Those of its values documents that are known.
    documents: Vec<Value>,
    /// The values of Argo CD's own chart, if known.
    pub chart_values: Option<Value>,
    /// The `appVersion` of the archive that the chart server holds.
    pub archived_version: Option<String>,
}

impl Release {
    pub fn sides(plan: &Plan, handover: &Resource) -> (Self, Self) {
        let chart = (plan.managed())
            .find(|it| it.module_address == handover.module_address && carries_chart(it));
        let change = &handover.change;
        let mut before = Self::new(&change.before, chart.map(|it| &it.change.before));
        if change.before.is_null() {
            // A first handover starts from what an earlier apply of the bootstrap installed.
            let mut installs = plan.managed().filter(|it| {
                is(it, "argocd") && it.change.before["namespace"] == change.after["namespace"]
            });
            if let (Some(install), None) = (installs.next(), installs.next()) {
                let mut documents = documents(&install.change.before).into_iter();
                before.chart_values = documents.find(|it| it["global"]["image"]["tag"].is_string());
            }
        }
        let after = Self::new(&change.after, chart.map(|it| &it.change.after));
        (before, after)
    }

    fn new(attributes: &Value, chart: Option<&Value>) -> Self {
        let archive = chart.and_then(|chart| chart["binary_data"]["chart.tgz"].as_str());
        let mut release = Self {
            documents: documents(attributes),
            chart_values: None,
            archived_version: archive.and_then(app_version),
        };
        release.chart_values = release.text("/application/values").and_then(yaml);
        release
    }

    pub fn text(&self, pointer: &str) -> Option<&str> {
        (self.documents.iter()).find_map(|document| document.pointer(pointer)?.as_str())
    }

    pub fn key_fingerprint(&self) -> Option<&str> {
        self.text("/wait/keyFingerprint")
    }
}

fn documents(attributes: &Value) -> Vec<Value> {
    let texts = attributes["values"].as_array().into_iter().flatten();
    texts.filter_map(|text| yaml(text.as_str()?)).collect()
}

fn yaml(text: &str) -> Option<Value> {
    yaml_serde::from_str(text).ok()
}

/// That of the official chart, which a wrapper holds as a dependency, or else the archive's own.
fn app_version(archive: &str) -> Option<String> {
    let packed = BASE64_STANDARD.decode(archive).ok()?;
    let mut archive = tar::Archive::new(GzDecoder::new(&packed[..]).take(LARGEST_CHART));
    let mut own = None;
    for entry in archive.entries().ok()? {
        let entry = entry.ok()?;
        let path = entry.path().ok()?.into_owned();
        if path.ends_with("Chart.yaml") {
            let chart = yaml(&std::io::read_to_string(entry).ok()?)?;
            let version = chart["appVersion"].as_str().map(String::from);
            if chart["name"] == "argo-cd" && version.is_some() {
                return version;
            } else if path.iter().count() == 2 {
                own = version;
            }
        }
    }
    own
}
