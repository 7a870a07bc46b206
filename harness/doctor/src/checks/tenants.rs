//! The user's own Applications and ApplicationSets. Their faults are warnings without a repair, so
//! they never make `recover` wait or fail.

use super::prelude::*;
use crate::seen::tenants::{MOST_DESCRIBED, Survey};

pub(super) const CHECKS: &[Check] = &[
    Check::warning("applications-broken", applications)
        .expects("your Applications sync and are healthy")
        .remedy("Correct its source or its spec. `argocd app get NAME` shows each of its objects."),
    Check::warning("application-sets-broken", |seen| {
        faults(evidence("ApplicationSet", seen.application_sets.as_ref()?))
    })
    .expects("your ApplicationSets generate their Applications")
    .remedy("Correct its generators or its template."),
];

fn applications(seen: &Seen) -> Faults {
    let survey = seen.applications.as_ref()?;
    if survey.total > 0 && survey.broken.is_empty() {
        let controller = seen.objects.component("application-controller")?;
        if controller.is_none_or(|it| it.ready == 0) {
            let why = "no controller is running to keep your Applications' status true";
            return Err(Gap::Unknown(why.into()));
        }
    }
    faults(evidence("Application", survey))
}

fn evidence(kind: &str, Survey { broken, .. }: &Survey) -> Vec<String> {
    let (described, others) = broken.split_at(broken.len().min(MOST_DESCRIBED));
    let lines =
        (described.iter()).map(|it| format!("{kind} {} {}", it.name, it.reasons.join("; ")));
    let names = Vec::from_iter(others.iter().map(|it| it.name.as_str()));
    let rest = format!(
        "further broken {kind}s, {} in all: {}",
        names.len(),
        names.join(", ")
    );
    lines.chain((!names.is_empty()).then_some(rest)).collect()
}
