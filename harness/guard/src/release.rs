//! What one of the modules' Helm releases says about Argo CD, before or after a change.

use std::io::Read;

use argocd_stack_contract::names::{INSTALL, OFFICIAL_CHART};
use argocd_stack_contract::{text::yaml, values::unwrapped};
use argocd_stack_terraform::identity::{lookup, release_values};
use argocd_stack_terraform::plan::{Change, Plan};
use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::read::GzDecoder;
use serde_json::Value;

/// The most bytes that are unpacked, which is many times what fits in a ConfigMap.
const LARGEST_CHART: u64 = 64 << 20;

pub(crate) fn is(resource: &Change, name: &str) -> bool {
    let sides = [&resource.change.before, &resource.change.after];
    resource.kind == "helm_release" && sides.iter().any(|it| it["name"] == name)
}

pub(crate) fn carries_chart(resource: &Change) -> bool {
    let is_named = |side: &Value| side["metadata"][0]["name"] == "argocd-chart";
    let change = &resource.change;
    resource.name == "chart" && (is_named(&change.before) || is_named(&change.after))
}

pub(crate) struct Release {
    /// Those of its values documents that are known.
    documents: Vec<Value>,
    /// The values of Argo CD's own chart, if known.
    pub chart_values: Option<Value>,
    /// The `appVersion` of the archive that the chart server holds.
    pub archived_version: Option<String>,
}

impl Release {
    pub fn sides(plan: &Plan, handover: &Change) -> (Self, Self) {
        let chart = (plan.managed())
            .find(|it| it.module_address == handover.module_address && carries_chart(it));
        let change = &handover.change;
        let last = last_known(plan, handover);
        let mut before = Self::new(last, chart.map(|it| last_known(plan, it)));
        if last.is_null() {
            // A first handover starts from what an earlier apply of the bootstrap installed.
            let installs = plan.managed().filter(|it| is(it, INSTALL));
            let mut installs = (installs.map(|it| &it.change.before))
                .filter(|it| it["namespace"] == change.after["namespace"]);
            if let (Some(install), None) = (installs.next(), installs.next()) {
                let mut documents = release_values(install).into_iter();
                before.chart_values = documents.find(|it| it["global"]["image"]["tag"].is_string());
            }
        }
        let after = Self::new(&change.after, chart.map(|it| &it.change.after));
        (before, after)
    }

    fn new(attributes: &Value, chart: Option<&Value>) -> Self {
        let archive = chart.and_then(|chart| chart["binary_data"]["chart.tgz"].as_str());
        let documents = release_values(attributes);
        let text = lookup(&documents, "/application/values").and_then(Value::as_str);
        let values = text.map(yaml).filter(Value::is_object);
        Self {
            chart_values: values.map(|it| unwrapped(&it).clone()),
            documents,
            archived_version: archive.and_then(app_version),
        }
    }

    pub fn get(&self, pointer: &str) -> Option<&Value> {
        lookup(&self.documents, pointer)
    }

    /// For a token release: whether its module has `secrets_in_state = false`.
    pub fn keeps_secrets_in_cluster(&self) -> bool {
        self.get("/wanted/inState") == Some(&false.into())
    }

    pub fn text(&self, pointer: &str) -> Option<&str> {
        self.get(pointer)?.as_str()
    }
}

/// A resource's attributes before the plan, or those that it had until it went from the cluster.
fn last_known<'a>(plan: &'a Plan, resource: &'a Change) -> &'a Value {
    let mut drift = plan.resource_drift.iter();
    let lost = drift.find(|it| it.address == resource.address && it.change.destroys());
    &lost.unwrap_or(resource).change.before
}

/// The version of the official chart, if the archive holds it as a dependency, or else its own.
fn app_version(archive: &str) -> Option<String> {
    let packed = BASE64_STANDARD.decode(archive).ok()?;
    let mut archive = tar::Archive::new(GzDecoder::new(&packed[..]).take(LARGEST_CHART));
    let mut own = None;
    for entry in archive.entries().ok()? {
        let entry = entry.ok()?;
        let path = entry.path().ok()?.into_owned();
        if path.ends_with("Chart.yaml") {
            let chart = yaml(&std::io::read_to_string(entry).ok()?);
            let version = chart["appVersion"].as_str().map(String::from);
            if chart["name"] == OFFICIAL_CHART && version.is_some() {
                return version;
            } else if path.iter().count() == 2 {
                own = version;
            }
        }
    }
    own
}
