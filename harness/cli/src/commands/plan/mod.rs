use super::environments::RunArgs;

/// Plan each environment, check the plans with the guard, and save them for `apply`
#[derive(clap::Args)]
#[command(after_help = "Examples:
  argocd-stack plan
  argocd-stack plan --env prod --changed-since origin/main --format markdown")]
pub struct Args {
    #[command(flatten)]
    run: RunArgs,
}

pub fn run(args: Args) -> miette::Result<()> {
    args.run.run(|runner| runner.plan(), false, false)
}
