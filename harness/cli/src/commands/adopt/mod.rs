use std::path::PathBuf;

use argocd_stack_ops::adopt::{AdoptError, Adoption, Report};
use argocd_stack_ops::{Engine, Terraform};
use miette::{IntoDiagnostic, Result};
use tokio::signal::unix::{SignalKind, signal};

use super::cluster::ClusterArgs;
use crate::usage::usage;
use crate::{input, output};

/// Bring a running Argo CD under the modules, or restore their lost state
///
/// Run it in a configuration that calls the modules, after `terraform init`. It writes import and
/// removed blocks and the install's settings there, and checks them with a plan. The apply is yours.
/// After a change from two module blocks to one, or back, it writes the moved block. After a change
/// of secrets_in_state, it writes what keeps every credential.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  argocd-stack adopt
  argocd-stack adopt --dir environments/prod --context prod --yes -- -var-file=prod.tfvars")]
pub struct Args {
    /// The Terraform configuration
    #[arg(long, value_name = "DIR", default_value = ".")]
    dir: PathBuf,
    /// terraform or tofu [default: the one that initialised the directory]
    #[arg(long, value_name = "NAME")]
    engine: Option<Engine>,
    /// Write the files and check the plan, but leave the cluster as it is
    #[arg(long, conflicts_with = "yes")]
    files_only: bool,
    /// Change the cluster without asking
    #[arg(long, short)]
    yes: bool,
    /// Further arguments for the plan
    #[arg(last = true, value_name = "PLAN_ARGUMENTS")]
    plan_arguments: Vec<String>,
    #[command(flatten)]
    cluster: ClusterArgs,
}

pub fn run(args: Args) -> Result<()> {
    super::block_on(adopt(args))
}

async fn adopt(args: Args) -> Result<()> {
    let terraform = Terraform::new(&args.dir, args.engine).map_err(usage)?;
    let engine = terraform.engine();
    let cluster = args.cluster.connect().await?;
    let adoption = Adoption::survey(&cluster, terraform)
        .await
        .map_err(report)?;
    let (version, origin, place) = (adoption.version(), adoption.origin(), &cluster);
    eprintln!("Found Argo CD {version}, installed by {origin}, in {place}.");

    let changes = adoption.cluster_changes();
    if !changes.is_empty() && !args.files_only {
        let lead = format!("Once the plan passes, in {place}, and restarting nothing:");
        input::confirm(section(&lead, changes).trim_end(), args.yes)?;
    }
    // From here on a signal must not end the process, which has changes to undo.
    for kind in [SignalKind::interrupt(), SignalKind::terminate()] {
        let (mut signals, interrupt) = (signal(kind).into_diagnostic()?, adoption.interrupter());
        tokio::spawn(async move { signals.recv().await.map(|()| interrupt()) });
    }
    eprintln!("Writing the files and planning with {engine}.");
    let written = adoption.write(&args.plan_arguments).map_err(report)?;
    if !args.files_only {
        adoption.prepare_cluster().await.map_err(report)?;
    }

    let next = if args.files_only && !changes.is_empty() {
        let lead = "Before you apply, run adopt without --files-only, to:";
        section(lead, changes)
    } else if written.is_some() {
        format!("Next: review the files, run `{engine} apply`, and delete those for one apply.")
    } else {
        "Nothing to adopt: the state holds this install.".into()
    };
    output::print(written.as_ref().map(summary).unwrap_or_default() + next.trim_end())
}

fn summary(report: &Report) -> String {
    let names = |files: &[PathBuf]| -> Vec<String> {
        Vec::from_iter(files.iter().map(|file| file.display().to_string()))
    };
    let (forgotten, upgrade) = (&report.forgotten, &report.upgrade_notes);
    section("Files for one apply:", &names(&report.temporary_files))
        + &section("Files to keep:", &names(&report.lasting_files))
        + &section("The apply imports:", &report.imports)
        + &section("The apply forgets, and does not destroy:", forgotten)
        + &section("Before you apply:", &report.notes)
        + &section("When you upgrade, Argo CD 3.0 changes this:", upgrade)
}

fn section(title: &str, items: &[String]) -> String {
    let lines: String = items.iter().map(|item| format!("  - {item}\n")).collect();
    if lines.is_empty() {
        lines
    } else {
        format!("{title}\n{lines}\n")
    }
}

fn report(error: AdoptError) -> miette::Report {
    match error {
        AdoptError::Configuration(_) => usage(error),
        _ => miette::Report::from_err(error),
    }
}
