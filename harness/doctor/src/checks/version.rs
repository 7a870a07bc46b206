//! Whether the running Argo CD has its security fixes, by the table that the plan reads too.

use argocd_stack_files::FILES;
use semver::Version;
use serde::Deserialize;

use super::prelude::*;

pub(super) const CHECKS: &[Check] = &[
    Check::warning("version-vulnerable", vulnerable)
        .expects("Argo CD's release has no known critical vulnerability")
        .remedy("Set argocd_version, and any image tag of Argo CD in helm_values, to a fixed release. Then apply."),
];

const TABLE: &str = "modules/security-floor/floors.yaml";
const COMPONENTS: [&str; 6] = [
    "application-controller",
    "applicationset-controller",
    "commit-server",
    "notifications-controller",
    "repo-server",
    "server",
];

#[derive(Deserialize)]
struct Floors {
    /// The first fixed release of each minor version, oldest first.
    releases: Vec<String>,
}

fn vulnerable(seen: &Seen) -> Faults {
    let mut images = Vec::new();
    for component in COMPONENTS {
        let container = seen.objects.container(component)?;
        images.extend(container.and_then(|it| it.image.as_deref()));
    }
    if images.is_empty() {
        return Err(Gap::Unknown("Argo CD has no workload".into()));
    }
    images.sort_by_key(|image| release_of(image));
    images.dedup_by_key(|image| release_of(image));
    let file = FILES.iter().find(|(path, _)| *path == TABLE);
    let floors = file.and_then(|(_, text)| yaml_serde::from_slice(text).ok());
    let Floors { releases } = floors.expect("the table is compiled in");
    combine(images.into_iter().map(|image| {
        let unnamed = Gap::Unknown(format!("image {image} names no release"));
        let version = release_of(image).ok_or(unnamed)?;
        // A minor version with no fixed release gets the floor of the next one.
        let mut floors = releases.iter().filter_map(|tag| release(tag));
        let floor = floors.find(|it| (it.major, it.minor) >= (version.major, version.minor));
        faults(floor.filter(|floor| version < *floor).map(|floor| {
            format!("Argo CD v{version} has known critical vulnerabilities, which v{floor} fixes")
        }))
    }))
}

fn release_of(image: &str) -> Option<Version> {
    let name = image.split('@').next()?.rsplit('/').next()?;
    release(name.split_once(':')?.1)
}

/// A tag such as `latest`, or one that starts below 2, is not Argo CD's own numbering.
fn release(tag: &str) -> Option<Version> {
    let mut parts = (tag.trim_start_matches('v')).split(|c: char| !c.is_ascii_digit() && c != '.');
    let numbers: Vec<&str> = parts.next()?.split('.').take(3).collect();
    (Version::parse(&numbers.join(".")).ok()).filter(|version| version.major >= 2)
}
