//! Runs the checks over the evidence. Each one passes, fails, or cannot tell.

use argocd_stack_contract::names::SETTINGS;
use argocd_stack_contract::object::Object;

use crate::check::{Check, Fault, Needs};
use crate::checks;
use crate::redact::Redactor;
use crate::report::{Finding, Report, Severity, Skipped};
use crate::seen::{Gap, Seen};

/// This check has no probe of its own: it fails with each failed read that another check needed.
const ACCESS: Check = Check {
    id: "access",
    expects: "the cluster and the state can be read",
    severity: Severity::Error,
    needs: Needs::Nothing,
    probe: |_| Ok(Vec::new()),
    remedy: "Restore the access, and run this again for the checks that could not tell.",
};

pub(super) fn run(seen: &Seen) -> Report {
    let redactor = Redactor::new(&seen.objects);
    let mut report = Report {
        context: seen.context.clone(),
        namespace: seen.context.as_ref().map(|_| seen.namespace.clone()),
        directory: (seen.directory.as_ref()).map(|it| it.terraform.directory().into()),
        failing_application: (seen.objects.application.iter().flatten())
            .find(|it| (it.status.conditions.iter()).any(|it| it.r#type == "ComparisonError"))
            .map(|application| application.name().into()),
        ..Report::default()
    };
    let mut denials: Vec<String> = Vec::new();
    for check in checks::ALL.iter().copied().flatten() {
        let outcome = match check.needs {
            Needs::Directory if seen.directory.is_none() => continue,
            Needs::Install if matches!(seen.objects.config_map(SETTINGS), Ok(None)) => {
                Err(Gap::unknown(format!("there is no ConfigMap {SETTINGS}")))
            }
            _ => (check.probe)(seen),
        };
        match outcome {
            Ok(faults) if faults.is_empty() => report.passed.push(check.id),
            Ok(faults) => (report.findings)
                .extend((faults.into_iter()).map(|fault| finding(check, fault, &redactor))),
            Err(gap) => {
                let reason = redactor.clean(&gap.reason);
                if gap.denied && !denials.contains(&reason) {
                    denials.push(reason.clone());
                }
                let check = check.id;
                report.skipped.push(Skipped { check, reason });
            }
        }
    }
    if denials.is_empty() {
        report.passed.insert(0, ACCESS.id);
    }
    let denials = (denials.into_iter()).map(|text| finding(&ACCESS, Fault::new(text), &redactor));
    report.findings.splice(0..0, denials);
    report
        .failing_application
        .take_if(|_| seen.refusal(true).is_some());
    for finding in &mut report.findings {
        if let Some(why) = (finding.repair.as_ref()).and_then(|it| seen.refusal(it.needs_target()))
        {
            finding.remedy += &format!(" For now `recover` leaves it alone, since {why}.");
            finding.repair = None;
        }
    }
    report
}

fn finding(check: &Check, fault: Fault, redactor: &Redactor) -> Finding {
    Finding {
        check: check.id,
        severity: fault.severity.unwrap_or(check.severity),
        expects: check.expects,
        evidence: redactor.clean(&fault.evidence),
        remedy: fault.remedy.unwrap_or_else(|| check.remedy.into()),
        repair: fault.repair,
        temporary: fault.temporary,
    }
}
