//! Whether a handover takes Argo CD down a version, or up a major one.

use std::mem::discriminant;

use crate::policy::{Concern, Needs};
use crate::release::Release;
use crate::report::Danger;

const DOWN: &str =
    "An older release may not understand the settings and objects that a newer one wrote.";
const MAJOR: &str =
    "A major release changes defaults and drops features: read its upgrade notes first.";
const UNDECIDED: &str = "The plan does not show whether that is down a version, or up a major one.";
const ADVICE: &str = "Set argocd_version, and the guard can check it.";

/// The most that a plan shows of the version that a component runs.
#[derive(Clone, Copy, PartialEq)]
enum Pin<'a> {
    Release(&'a str),
    Chart(&'a str),
    Git(&'a str),
    Unknown,
}

pub(crate) fn compare(before: &Release, after: &Release) -> Option<Concern> {
    // Without earlier values, nothing is installed yet.
    let old_values = before.chart_values.as_ref()?;
    let concerns = ["controller", "server", "repoServer"].map(|component| {
        let old_tag = image_tag(old_values, component);
        let new_tag = match &after.chart_values {
            Some(values) => image_tag(values, component),
            // The helper pods follow the global tag, and their image is known at plan time.
            None if helper_tag(after) == helper_tag(before) => old_tag,
            None => helper_tag(after),
        };
        judge(pin(before, old_tag), pin(after, new_tag))
    });
    (concerns.into_iter().flatten()).min_by_key(|(.., needs)| matches!(needs, Needs::Nothing(_)))
}

fn image_tag<'a>(values: &'a serde_json::Value, component: &str) -> Option<&'a str> {
    let tags = [component, "global"].map(|section| values[section]["image"]["tag"].as_str());
    tags.into_iter().flatten().find(|it| !it.is_empty())
}

fn helper_tag(release: &Release) -> Option<&str> {
    let image = release.text("/pod/image")?;
    Some(image.rsplit('/').next()?.split_once(':')?.1)
}

fn pin<'a>(release: &'a Release, tag: Option<&'a str>) -> Pin<'a> {
    let revision = release.text("/application/source/targetRevision");
    match (tag.or(release.archived_version.as_deref()), revision) {
        (Some(version), _) => Pin::Release(version),
        (_, Some(it)) if release.text("/application/source/chart").is_some() => Pin::Chart(it),
        (_, revision) => revision.map_or(Pin::Unknown, Pin::Git),
    }
}

fn judge(old: Pin, new: Pin) -> Option<Concern> {
    let describe = |pin| match pin {
        Pin::Release(it) => (it, it.into()),
        Pin::Chart(it) => (it, format!("chart {it}")),
        Pin::Git(it) => (it, format!("the chart at revision {it}")),
        Pin::Unknown => ("unknown", "a version that is not known until apply".into()),
    };
    let ((source, from), (target, to)) = (describe(old), describe(new));
    let is_comparable = discriminant(&old) == discriminant(&new) && !matches!(new, Pin::Git(_));
    let explanation = match numbers(source)
        .zip(numbers(target))
        .filter(|_| is_comparable)
    {
        _ if old == new => return None,
        Some((old, new)) if new < old => format!("Argo CD goes down from {from} to {to}. {DOWN}"),
        Some((old, new)) if new[0] == old[0] => return None,
        Some(_) => format!("Argo CD goes up a major version, from {from} to {to}. {MAJOR}"),
        None => format!("Argo CD goes from {from} to {to}. {UNDECIDED}"),
    };
    let needs = match (old, new) {
        // A new revision is an everyday change, and usually not one of version.
        (Pin::Git(_), Pin::Git(_)) => Needs::Nothing(ADVICE),
        _ => Needs::Version(target.into()),
    };
    Some((Danger::ArgocdVersion, explanation, needs))
}

/// Major, minor, patch and release candidate. Any other suffix names a build or a digest, which
/// semantic versioning would take for an earlier release.
fn numbers(version: &str) -> Option<[u64; 4]> {
    let mut parts = (version.trim_start_matches('v')).split(['.', '-', '+', '_', '@']);
    let mut number = || parts.next()?.parse().ok();
    let (major, minor, patch) = (number()?, number()?, number()?);
    let candidate = (parts.next()).and_then(|part| part.strip_prefix("rc")?.parse().ok());
    Some([major, minor, patch, candidate.unwrap_or(u64::MAX)])
}
