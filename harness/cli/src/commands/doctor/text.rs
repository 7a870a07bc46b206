//! A report as text. A sound install prints nothing to standard output.

use std::collections::BTreeMap;

use argocd_stack_ops::doctor::{Report, Severity};
use miette::Result;

use crate::output;

pub fn print(report: &Report) -> Result<()> {
    for finding in &report.findings {
        let severity = if finding.severity == Severity::Error {
            "error"
        } else {
            "warning"
        };
        output::print(format!(
            "{severity}[{}]: {}",
            finding.check, finding.evidence
        ))?;
        output::print(format!("  remedy: {}", finding.remedy))?;
        if let Some(repair) = &finding.repair {
            output::print(format!("  recover would: {repair}"))?;
        }
    }
    let mut skipped = BTreeMap::<&str, Vec<&str>>::new();
    for one in &report.skipped {
        skipped.entry(&one.reason).or_default().push(one.check);
    }
    for (reason, checks) in skipped {
        eprintln!("Skipped {}: {reason}", checks.join(", "));
    }
    Ok(())
}

pub fn summary(report: &Report) -> String {
    let count = |number: usize, noun: &str| {
        format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
    };
    let errors = report.errors().count();
    let found = match report.findings.len() - errors {
        0 if errors == 0 => format!("{} found nothing", count(report.passed.len(), "check")),
        warnings => format!(
            "{} and {}",
            count(errors, "error"),
            count(warnings, "warning")
        ),
    };
    format!("{found} in {}", place(report))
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
