use std::fs::File;
use std::io;
use std::path::PathBuf;

use argocd_stack_ops::guard::{self, Policy};
use miette::{Result, bail};

use super::environments::CommonArgs;
use super::report;
use crate::output;
use crate::usage::usage;

/// Report what a JSON plan changes, and fail if it is dangerous and not approved
#[derive(clap::Args)]
#[command(after_help = "Examples:
  argocd-stack guard plan.json
  terraform show -json saved.tfplan | argocd-stack guard - --env prod")]
pub struct Args {
    /// What `terraform show -json` prints for a saved plan, or - for standard input
    #[arg(value_name = "PLAN.json")]
    plan: PathBuf,
    /// The environment whose approvals count; needed if the config file has several
    #[arg(long = "env", value_name = "NAME")]
    environment: Option<String>,
    #[command(flatten)]
    common: CommonArgs,
}

pub fn run(args: Args) -> Result<()> {
    let config = args.common.config()?;
    let policy = match (&args.environment, config.environments()) {
        (Some(name), _) => config.environment(name).map_err(usage)?.policy(),
        (None, [only]) => only.policy(),
        (None, _) => {
            eprintln!("warning: no approval counts, since no --env names the environment");
            &Policy::default()
        }
    };
    let checked = if args.plan.as_os_str() == "-" {
        guard::check(io::stdin().lock(), policy)
    } else {
        File::open(&args.plan).map_or_else(|it| Err(it.into()), |it| guard::check(it, policy))
    };
    let checked = checked.map_err(|error| usage(format!("{}: {error}", args.plan.display())))?;
    output::print(report::plan(&checked, args.common.format()))?;
    if checked.blocked {
        bail!("the plan is blocked");
    }
    Ok(())
}
