pub(super) mod patient;
pub(super) mod text;

use miette::{IntoDiagnostic, Result, bail};

use self::patient::Patient;
use super::block_on;
use crate::output;

/// Find what is wrong with an Argo CD, and name the remedy. Changes nothing
#[derive(clap::Args)]
#[command(after_help = "Examples:
  argocd-stack doctor
  argocd-stack doctor --context prod --dir environments/prod --json

Each check passes, fails or cannot tell. Exits with 1 if any fails.")]
pub struct Args {
    /// Print {context, namespace, directory, findings, skipped, passed}
    #[arg(long)]
    json: bool,
    /// Also exit with 1 if any check could not tell
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    patient: Patient,
}

pub fn run(args: Args) -> Result<()> {
    block_on(async {
        let doctor = args.patient.doctor().await?;
        let report = doctor.examine(|progress| eprintln!("{progress}")).await;
        if args.json {
            output::print(serde_json::to_string_pretty(&report).into_diagnostic()?)?;
            text::print_untold(&report);
        } else {
            text::print(&report)?;
        }
        if !report.findings.is_empty() || (args.strict && !report.skipped.is_empty()) {
            bail!("{}", text::summary(&report));
        }
        eprintln!("{}", text::summary(&report));
        Ok(())
    })
}
