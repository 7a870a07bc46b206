//! Whether a handover takes Argo CD down a version, or up a major one.

use serde_json::Value;

use crate::policy::Needs;
use crate::release::Release;

const DOWN: &str =
    "An older release may not understand the settings and objects that a newer one wrote.";
const MAJOR: &str =
    "A major release changes defaults and drops features: read its upgrade notes first.";
const ADVICE: &str = "Set argocd_version, and the guard can check it.";

/// The most that a plan shows of the version that a component runs.
#[derive(PartialEq)]
enum Pin {
    Release(String),
    Chart(String),
    Git(String),
    Unknown,
}

pub(crate) fn compare(before: &Release, after: &Release) -> Option<(String, Needs)> {
    // Without earlier values, nothing is installed yet.
    before.chart_values.as_ref()?;
    let components = ["controller", "server", "repoServer"].into_iter();
    let concerns = components.filter_map(|component| {
        let old_tag = image_tag(before, component);
        let new_tag = match after.chart_values {
            Some(_) => image_tag(after, component),
            // The helper pods follow the global tag, and their image is known at plan time.
            None if helper_tag(after) == helper_tag(before) => old_tag,
            None => helper_tag(after),
        };
        judge(pin(before, old_tag), pin(after, new_tag))
    });
    concerns.min_by_key(|(_, needs)| matches!(needs, Needs::Nothing(_)))
}

fn image_tag<'a>(release: &'a Release, component: &str) -> Option<&'a str> {
    let values = release.chart_values.as_ref()?;
    let tag = |section: &'a Value| section["image"]["tag"].as_str().filter(|it| !it.is_empty());
    tag(&values[component]).or(tag(&values["global"]))
}

fn helper_tag(release: &Release) -> Option<&str> {
    let image = release.text("/pod/image")?;
    Some(image.rsplit('/').next()?.split_once(':')?.1)
}

fn pin(release: &Release, tag: Option<&str>) -> Pin {
    if let Some(version) = tag.or(release.archived_version.as_deref()) {
        return Pin::Release(version.into());
    }
    match release.text("/application/source/targetRevision") {
        Some(version) if release.text("/application/source/chart").is_some() => {
            Pin::Chart(version.into())
        }
        Some(revision) => Pin::Git(revision.into()),
        None => Pin::Unknown,
    }
}

fn judge(old: Pin, new: Pin) -> Option<(String, Needs)> {
    let (from, to) = (old.describe(), new.describe());
    let undecided = format!(
        "Argo CD goes from {from} to {to}. The plan does not show whether that is down a version, or up a major one."
    );
    let explanation = match (&old, &new) {
        _ if old == new => return None,
        // A new revision is an everyday change, and usually not one of version.
        (Pin::Git(_), Pin::Git(_)) => return Some((undecided, Needs::Nothing(ADVICE))),
        (Pin::Release(old), Pin::Release(new)) | (Pin::Chart(old), Pin::Chart(new)) => {
            match (numbers(old), numbers(new)) {
                (Some(old), Some(new)) if new < old => {
                    format!("Argo CD goes down from {from} to {to}. {DOWN}")
                }
                (Some(old), Some(new)) if new[0] > old[0] => {
                    format!("Argo CD goes up a major version, from {from} to {to}. {MAJOR}")
                }
                (Some(_), Some(_)) => return None,
                _ => undecided,
            }
        }
        _ => undecided,
    };
    let target = match new {
        Pin::Release(target) | Pin::Chart(target) | Pin::Git(target) => target,
        Pin::Unknown => "unknown".into(),
    };
    Some((explanation, Needs::Version(target)))
}

impl Pin {
    fn describe(&self) -> String {
        match self {
            Self::Release(version) => version.clone(),
            Self::Chart(version) => format!("chart {version}"),
            Self::Git(revision) => format!("the chart at revision {revision}"),
            Self::Unknown => "a version that is not known until apply".into(),
        }
    }
}

/// Major, minor, patch and release candidate. Any other suffix names a build or a digest, which
/// semantic versioning would take for an earlier release.
fn numbers(version: &str) -> Option<[u64; 4]> {
    let mut parts = version
        .trim_start_matches('v')
        .split(['.', '-', '+', '_', '@']);
    let mut number = || parts.next()?.parse().ok();
    let (major, minor, patch) = (number()?, number()?, number()?);
    let candidate = (parts.next()).and_then(|part| part.strip_prefix("rc")?.parse().ok());
    Some([major, minor, patch, candidate.unwrap_or(u64::MAX)])
}

#[cfg(test)]
#[path = "../tests/unit/version.rs"]
mod tests;
