use std::time::Duration;

use argocd_stack_ops::doctor::Report;
use argocd_stack_ops::repair::{Operator, Repair, RepairError, Repairer};
use argocd_stack_token::Lifetime;
use miette::{Result, bail};

use super::block_on;
use super::doctor::patient::Patient;
use super::doctor::text;
use crate::{input, output};

/// Repair what `doctor` finds, then check again
#[derive(clap::Args)]
#[command(after_help = "Examples:
  argocd-stack recover
  argocd-stack recover --dir environments/prod --yes && terraform -chdir=environments/prod apply

Exits with 1 if a repair fails or an error remains. Warnings may remain.")]
pub struct Args {
    /// Repair without asking
    #[arg(long, short)]
    yes: bool,
    /// How long to wait for each restart or sync
    #[arg(long, value_name = "DURATION", default_value = "3m")]
    timeout: Lifetime,
    #[command(flatten)]
    patient: Patient,
}

pub fn run(args: Args) -> Result<()> {
    block_on(async {
        let doctor = args.patient.doctor().await?;
        let patience = Duration::from_secs(args.timeout.seconds().unsigned_abs());
        let recovery = Repairer::new(&doctor, patience).recover(&args).await?;
        if recovery.tried.is_empty() {
            eprintln!("Nothing was changed.");
        }
        text::print(&recovery.report)?;
        let summary = text::summary(&recovery.report);
        if recovery.has_failure || recovery.report.errors().next().is_some() {
            bail!("not recovered: {summary}");
        }
        eprintln!("{summary}");
        Ok(())
    })
}

impl Operator for Args {
    type Error = miette::Report;

    fn progress(&self, text: &str) {
        eprintln!("{text}");
    }

    fn confirm(&self, report: &Report, repairs: &[Repair]) -> Result<()> {
        let mut lines = vec![format!("In {}:", text::place(report))];
        if repairs.iter().any(Repair::changes_state) {
            lines.push("- Save a copy of the state that only you can read".into());
        }
        for repair in repairs {
            lines.push(format!("- {repair}"));
            let findings = report.findings.iter();
            let cured = findings.filter(|it| it.repair.as_ref() == Some(repair));
            lines.extend(cured.map(|finding| format!("    since {}", finding.evidence)));
        }
        input::confirm(&lines.join("\n"), self.yes)
    }

    fn finished(
        &self,
        step: &str,
        copies: &[String],
        outcome: Result<(), RepairError>,
    ) -> Result<()> {
        copies.iter().try_for_each(output::print)?;
        match outcome {
            Ok(()) => output::print(format!("Done: {step}"))?,
            Err(error) => eprintln!("Failed: {step}\n{:?}", miette::Report::from_err(error)),
        }
        Ok(())
    }
}
