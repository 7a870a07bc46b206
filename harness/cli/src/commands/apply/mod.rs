use super::environments::RunArgs;

/// Apply the plans that `plan` saved, if the guard lets them through
#[derive(clap::Args)]
#[command(after_help = "Example:
  argocd-stack plan --env prod && argocd-stack apply --env prod")]
pub struct Args {
    #[command(flatten)]
    run: RunArgs,
    /// Stop at a directory that needs a new plan because an earlier one has changed
    #[arg(long)]
    saved_only: bool,
    /// Apply without asking
    #[arg(long, short)]
    yes: bool,
}

pub fn run(args: Args) -> miette::Result<()> {
    (args.run).run(|runner| runner.apply(), args.saved_only, args.yes)
}
