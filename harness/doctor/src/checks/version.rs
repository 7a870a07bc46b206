//! Whether the running Argo CD has its security fixes, by the table that the plan reads too.

use argocd_stack_files::FILES;
use semver::Version;

use crate::check::{Check, Fault, Faults, Needs};
use crate::json::{Json, parse_yaml};
use crate::report::Severity;
use crate::seen::{Gap, Seen};

pub(super) const CHECKS: &[Check] = &[Check {
    id: "version-vulnerable",
    expects: "Argo CD's release has no known critical vulnerability",
    severity: Severity::Warning,
    needs: Needs::Install,
    probe: vulnerable,
    remedy: "Set argocd_version, and any image tag of Argo CD in helm_values, to a fixed release. Then apply.",
}];

const TABLE: &str = "modules/security-floor/floors.yaml";
const COMPONENTS: [&str; 6] = [
    "application-controller",
    "applicationset-controller",
    "commit-server",
    "notifications-controller",
    "repo-server",
    "server",
];

fn vulnerable(seen: &Seen) -> Faults {
    let mut images = Vec::new();
    for component in COMPONENTS {
        images.extend(seen.component(component)?.and_then(|workload| {
            workload["spec"]["template"]["spec"]["containers"][0]["image"].as_str()
        }));
    }
    let mut running: Vec<Version> = images.iter().copied().filter_map(release_of).collect();
    running.sort();
    running.dedup();
    if let (Some(image), None) = (images.first(), running.first()) {
        return Err(Gap::unknown(format!("image {image} names no release")));
    }
    let floors = floors();
    let faults = running.iter().filter_map(|version| {
        // A line with no fixed release gets the floor of the next line.
        let line = (version.major, version.minor);
        let floor = floors.iter().find(|it| (it.major, it.minor) >= line)?;
        (version < floor).then(|| {
            Fault::new(format!(
                "Argo CD v{version} has known critical vulnerabilities, which v{floor} fixes"
            ))
        })
    });
    Ok(faults.collect())
}

/// The first fixed release of each line, oldest first.
fn floors() -> Vec<Version> {
    let file = FILES.iter().find(|(path, _)| *path == TABLE);
    let (_, text) = file.expect("the table is compiled in");
    let table = parse_yaml(&String::from_utf8_lossy(text));
    let releases = table["releases"].items().iter();
    releases.filter_map(|it| release(it.text())).collect()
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
