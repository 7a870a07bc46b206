//! Runs the checks over the evidence. Each one passes, fails, or cannot tell.

use crate::check::{Check, Fault, Needs};
use crate::checks;
use crate::prelude::*;
use crate::redact::Redactor;
use crate::report::{Finding, Report, Skipped};
use crate::seen::Seen;

/// This check has no probe of its own: it fails with each failed read that another check needed.
const ACCESS: Check = Check::error("access", |_| Ok(Vec::new()))
    .expects("the cluster and the state can be read")
    .remedy("Restore the access, and run this again for the checks that could not tell.");

pub(super) fn run(seen: &Seen) -> Report {
    let redactor = Redactor::new(seen);
    let cluster = seen.objects.cluster.as_ref().ok();
    let mut applications = seen.objects.application.iter().flatten();
    let failing = applications
        .find(|it| (it.status.conditions.iter()).any(|it| it.r#type == "ComparisonError"))
        .filter(|_| seen.refusal(true).is_none());
    let mut report = Report {
        context: cluster.map(|it| it.context().into()),
        namespace: cluster.map(|it| it.namespace().into()),
        directory: (seen.directory.as_ref()).map(|it| it.terraform.directory().into()),
        failing_application: failing.map(|it| it.name().into()),
        ..Report::default()
    };
    let finding = |check, fault| finding(check, fault, seen, &redactor);
    let mut denials: Vec<String> = Vec::new();
    let groups = checks::ALL.iter();
    for (needs, check) in groups.flat_map(|(needs, all)| all.iter().map(move |it| (needs, it))) {
        let outcome = match needs {
            Needs::Directory if seen.directory.is_none() => continue,
            Needs::Install if matches!(seen.objects.config_map(SETTINGS), Ok(None)) => {
                Err(Gap::Unknown(format!("there is no ConfigMap {SETTINGS}")))
            }
            _ => (check.probe)(seen),
        };
        match outcome {
            Ok(faults) if faults.is_empty() => report.passed.push(check.id),
            Ok(faults) => (report.findings).extend(faults.into_iter().map(|it| finding(check, it))),
            Err(gap) => {
                let (check, reason) = (check.id, redactor.clean(&gap.to_string()));
                if matches!(gap, Gap::Denied(_)) && !denials.contains(&reason) {
                    denials.push(reason.clone());
                }
                report.skipped.push(Skipped { check, reason });
            }
        }
    }
    if denials.is_empty() {
        report.passed.insert(0, ACCESS.id);
    }
    let denials = (denials.into_iter()).map(|text| finding(&ACCESS, Fault::new(text)));
    report.findings.splice(0..0, denials);
    report
}

fn finding(check: &Check, mut fault: Fault, seen: &Seen, redactor: &Redactor) -> Finding {
    let mut remedy = fault.remedy.unwrap_or_else(|| check.remedy.into());
    if let Some(why) = (fault.repair.as_ref()).and_then(|it| seen.refusal(it.needs_target())) {
        remedy += &format!(" For now `recover` leaves it alone, since {why}.");
        fault.repair = None;
    }
    Finding {
        check: check.id,
        severity: fault.severity.unwrap_or(check.severity),
        expects: check.expects,
        evidence: redactor.clean(&fault.evidence),
        remedy,
        repair: fault.repair,
        temporary: fault.temporary,
    }
}
