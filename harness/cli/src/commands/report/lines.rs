//! A result in lines, which text and Markdown share. No line starts with a user's text.

use argocd_stack_ops::environments::DirectoryResult;
use argocd_stack_ops::guard::{Action, Change, Report, Verdict};

use super::{printable, status};

const ACTIONS: [(Action, char, &str); 6] = [
    (Action::Create, '+', "create"),
    (Action::Update, '~', "update"),
    (Action::Replace, '!', "replace"),
    (Action::Delete, '-', "delete"),
    (Action::Forget, '.', "forget"),
    (Action::Unknown, '?', "unknown action"),
];

#[derive(Default)]
pub struct Section {
    /// Holds no text of a user's.
    pub summary: String,
    /// Errors, findings and warnings.
    pub notes: Vec<String>,
    pub changes: Vec<String>,
}

impl Section {
    pub fn of_plan(report: &Report) -> Self {
        let verdict = match (report.blocked, report.has_changes) {
            (true, _) => "blocked",
            (_, true) => "allowed",
            _ => "unchanged",
        };
        let mut section = Self {
            summary: verdict.into(),
            ..Self::default()
        };
        section.add(report);
        section
    }

    pub fn of_directory(result: &DirectoryResult) -> Self {
        let mut section = Self {
            summary: status(result.status),
            ..Self::default()
        };
        if let Some(message) = &result.message {
            let label = if result.status.is_success() {
                "Note"
            } else {
                "Stopped"
            };
            section.note(label, message);
        }
        if let Some(report) = &result.report {
            section.add(report);
        }
        for warning in &result.warnings {
            section.note("Warning", warning);
        }
        section
    }

    fn note(&mut self, label: &str, text: &str) {
        for (index, line) in text.lines().map(printable).enumerate() {
            self.notes.push(match index {
                0 => format!("{label}: {line}"),
                _ => format!("  | {line}").trim_end().into(),
            });
        }
    }

    fn add(&mut self, report: &Report) {
        let mut findings = Vec::from_iter(&report.findings);
        findings.sort_by_key(|it| !it.verdict.blocks());
        for finding in findings {
            let label = match finding.verdict {
                verdict if verdict.blocks() => "BLOCKED",
                Verdict::Notice => "Note",
                _ => "Allowed",
            };
            let address = printable(&finding.address);
            self.note(
                label,
                &format!("{address}\n{}\n{}", finding.explanation, finding.resolution),
            );
        }
        for change in &report.resources {
            self.change("", change);
        }
        for change in &report.outputs {
            self.change("output ", change);
        }
        let count =
            |test: &dyn Fn(&Change) -> bool| report.resources.iter().filter(|it| test(it)).count();
        let counts = (ACTIONS.iter())
            .map(|(action, _, verb)| (*verb, count(&|it| it.action == *action)))
            .chain([
                ("move", count(&|it| it.moved_from.is_some())),
                ("import", count(&|it| it.imported)),
                ("outputs", report.outputs.len()),
            ]);
        let counts = counts.filter(|(_, count)| *count > 0);
        let counts = Vec::from_iter(counts.map(|(verb, count)| format!("{verb} {count}")));
        if !counts.is_empty() {
            self.summary += &format!(" ({})", counts.join(", "));
        }
    }

    fn change(&mut self, kind: &str, change: &Change) {
        let address = printable(&change.address);
        if let Some(old) = &change.moved_from {
            self.changes
                .push(format!("> move {} to {address}", printable(old)));
        }
        if change.imported {
            self.changes.push(format!("< import {address}"));
        }
        if let Some((_, sign, verb)) = ACTIONS.iter().find(|it| it.0 == change.action) {
            self.changes.push(format!("{sign} {verb} {kind}{address}"));
        }
        for field in &change.fields {
            let path = if field.path.is_empty() {
                "value"
            } else {
                &field.path
            };
            let cause = if field.forces_replacement {
                " (forces replacement)"
            } else {
                ""
            };
            let line = format!("    {path}: {} -> {}{cause}", field.before, field.after);
            self.changes.push(printable(&line));
        }
    }
}
