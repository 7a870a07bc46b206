//! A report as text. A healthy install prints nothing to standard output.

use std::collections::{BTreeMap, BTreeSet};

use argocd_stack_ops::doctor::Report;
use miette::Result;

use crate::output;

pub fn print(report: &Report) -> Result<()> {
    for finding in &report.findings {
        let severity = format!("{:?}", finding.severity).to_lowercase();
        let (check, evidence) = (finding.check, &finding.evidence);
        output::print(format!("{severity}[{check}]: {evidence}"))?;
        output::print(format!("  remedy: {}", finding.remedy))?;
        if let Some(repair) = &finding.repair {
            output::print(format!("  recover would: {repair}"))?;
        }
    }
    print_untold(report);
    Ok(())
}

/// Says on standard error which checks could not tell, and why.
pub fn print_untold(report: &Report) {
    let mut by_reason = BTreeMap::<&str, Vec<&str>>::new();
    for one in &report.skipped {
        by_reason.entry(&one.reason).or_default().push(one.check);
    }
    for (reason, checks) in by_reason {
        let (number, checks) = (count(checks.len(), "check"), checks.join(", "));
        eprintln!("{number} could not tell ({checks}): {reason}");
    }
}

pub fn summary(report: &Report) -> String {
    let errors = report.errors().count();
    let warnings = count(report.findings.len() - errors, "warning");
    let failed = match BTreeSet::from_iter(report.findings.iter().map(|it| it.check)).len() {
        0 => "0 failed".into(),
        failed => format!(
            "{failed} failed with {} and {warnings}",
            count(errors, "error")
        ),
    };
    let untold = report.skipped.len();
    let why = if untold > 0 {
        " (see above for why)"
    } else {
        ""
    };
    let (passed, place) = (count(report.passed.len(), "check"), place(report));
    format!("{passed} passed, {failed}, {untold} could not tell{why}, in {place}")
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub fn place(report: &Report) -> String {
    let cluster = match (&report.context, &report.namespace) {
        (Some(context), Some(namespace)) => format!("context {context:?}, namespace {namespace:?}"),
        _ => "no cluster".into(),
    };
    match &report.directory {
        Some(directory) => format!("{cluster}, directory {directory:?}"),
        None => cluster,
    }
}
