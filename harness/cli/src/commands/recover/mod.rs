use std::time::{Duration, Instant};

use argocd_stack_ops::doctor::{Doctor, Report};
use argocd_stack_ops::repair::{Repair, Repairer};
use argocd_stack_token::Lifetime;
use miette::{IntoDiagnostic, Result, bail};

use super::block_on;
use super::doctor::patient::Patient;
use super::doctor::text;
use crate::{input, output};

/// One repair can make another possible: a resource is untainted only once its sync has succeeded.
const MOST_ROUNDS: usize = 4;
const POLL: Duration = Duration::from_secs(1);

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
    block_on(recover(args))
}

async fn recover(args: Args) -> Result<()> {
    let doctor = args.patient.doctor().await?;
    let patience = Duration::from_secs(args.timeout.seconds().unsigned_abs());
    let mut repairer = Repairer::new(&doctor, patience);
    let (mut tried, mut failures) = (Vec::new(), 0);
    let mut report = examine(&doctor, &tried, patience).await;
    for _ in 0..MOST_ROUNDS {
        let mut repairs = untried(&report, &tried);
        if repairs.is_empty() {
            break;
        }
        input::confirm(&proposal(&report, &repairs), args.yes)?;
        if !args.yes {
            // The answer may have taken a while, and what was sound then must still be.
            let now = doctor.examine(|_| ()).await;
            repairs.retain(|repair| now.repairs().contains(&repair));
        }
        for repair in repairs {
            failures += usize::from(!apply(&mut repairer, &repair).await?);
            tried.push(repair);
        }
        eprintln!("Checking again");
        report = examine(&doctor, &tried, patience).await;
        let is_running = !(report.errors()).any(|error| error.check == "workload-not-ready");
        if is_running && repairer.refresh(&report).await.into_diagnostic()? {
            report = examine(&doctor, &tried, patience).await;
        }
    }

    if tried.is_empty() {
        eprintln!("Nothing was changed.");
    }
    text::print(&report)?;
    if failures > 0 || report.errors().next().is_some() {
        bail!("not recovered: {}", text::summary(&report));
    }
    eprintln!("{}", text::summary(&report));
    Ok(())
}

fn untried(report: &Report, tried: &[Repair]) -> Vec<Repair> {
    let repairs = report.repairs().into_iter();
    repairs
        .filter(|repair| !tried.contains(repair))
        .cloned()
        .collect()
}

/// Waits out pods that are starting and a sync that is running, unless there is work to do.
async fn examine(doctor: &Doctor, tried: &[Repair], patience: Duration) -> Report {
    let started = Instant::now();
    let mut report = doctor.examine(|progress| eprintln!("{progress}")).await;
    let must_wait = |report: &Report| report.is_settling() && untried(report, tried).is_empty();
    if must_wait(&report) {
        eprintln!("Waiting for Argo CD to settle");
    }
    while must_wait(&report) && started.elapsed() < patience {
        tokio::time::sleep(POLL).await;
        report = doctor.examine(|_| ()).await;
    }
    report
}

fn proposal(report: &Report, repairs: &[Repair]) -> String {
    let mut lines = vec![format!("In {}:", text::place(report))];
    if repairs.iter().any(Repair::changes_state) {
        lines.push("- Save a copy of the state that only you can read".into());
    }
    for repair in repairs {
        lines.push(format!("- {repair}"));
        let cured = report
            .findings
            .iter()
            .filter(|finding| finding.repair.as_ref() == Some(repair));
        lines.extend(cured.map(|finding| format!("    since {}", finding.evidence)));
    }
    lines.join("\n")
}

/// Whether it succeeded. A failure does not stop the other repairs.
async fn apply(repairer: &mut Repairer<'_>, repair: &Repair) -> Result<bool> {
    let had_saved = repairer.saved_state().is_some();
    let outcome = repairer.apply(repair).await;
    if let Some(path) = repairer.saved_state().filter(|_| !had_saved) {
        output::print(format!(
            "Saved the state, secrets included, as {}",
            path.display()
        ))?;
    }
    match outcome {
        Ok(()) => output::print(format!("Done: {repair}")).map(|()| true),
        Err(error) => {
            eprintln!("Failed: {repair}\n{:?}", miette::Report::from_err(error));
            Ok(false)
        }
    }
}
