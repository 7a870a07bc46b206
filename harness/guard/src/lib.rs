//! Reads Terraform's plans, and blocks dangerous ones.

mod fields;
mod policy;
mod release;
mod report;
mod secrets;
mod stack;
mod version;

use std::io::Read;

pub use argocd_stack_terraform::plan::{Action, PlanError};
pub use policy::Policy;
#[doc(hidden)]
pub use policy::{Approval, Subject};
pub use report::{Change, Danger, Field, Finding, Report, Verdict};

use argocd_stack_terraform::plan::{Change as Resource, Plan};
use secrets::Secrets;
use stack::Stack;

/// Judges what `terraform show -json` prints for a saved plan.
pub fn check(json: impl Read, policy: &Policy) -> Result<Report, PlanError> {
    let plan = Plan::read(json)?;
    let secrets = Secrets::of(&plan);
    let stack = Stack::of(&plan);
    let mut report = Report::default();
    for resource in plan.managed() {
        report.resources.extend(describe(resource, &secrets));
        let concerns = stack.concerns(resource).into_iter();
        report.findings.extend(concerns.map(|it| policy.judge(it)));
    }
    for (name, change) in plan.output_changes.iter().flatten() {
        let action = change.action();
        if action != Action::Keep {
            report.outputs.push(Change {
                address: name.clone(),
                action,
                moved_from: None,
                imported: false,
                fields: fields::of_output(change, &secrets),
            });
        }
    }
    report.has_changes =
        plan.applyable || !report.resources.is_empty() || !report.outputs.is_empty();
    report.blocked = report.findings.iter().any(|it| it.verdict.blocks());
    Ok(report)
}

/// An import's id is left out: for some resources, it is the secret itself.
fn describe(resource: &Resource, secrets: &Secrets) -> Option<Change> {
    let action = resource.change.action();
    let moved_from = (resource.previous_address.clone()).filter(|old| *old != resource.address);
    let imported = resource.change.importing.is_some();
    (action != Action::Keep || moved_from.is_some() || imported).then(|| Change {
        address: resource.address.clone(),
        action,
        moved_from,
        imported,
        fields: fields::of_resource(resource, secrets),
    })
}
