//! `plan` and `apply`, and the flags that `guard` shares with them.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::{Arc, mpsc};

use argocd_stack_ops::Engine;
use argocd_stack_ops::environments::{
    Config, ConfigError, EnvironmentResult, Filter, Operator, Options, Runner, Status,
};
use miette::{IntoDiagnostic, Result, bail};

use super::report::{self, Format};
use crate::usage::usage;
use crate::{input, output};

#[derive(clap::Args)]
pub struct CommonArgs {
    /// The config file [default: argocd-stack.toml, if there is one]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
}

#[derive(clap::Args)]
struct RunArgs {
    /// Only this environment; may be repeated [default: all]
    #[arg(long = "env", value_name = "NAME")]
    environments: Vec<String>,
    /// Only environments that were touched since the checkout branched off this Git reference
    #[arg(long, value_name = "REF")]
    changed_since: Option<String>,
    /// Refuse a change that edits the own directories of two environments
    #[arg(long, requires = "changed_since")]
    single_env: bool,
    /// terraform, tofu or terragrunt [default: the config file's, or what a directory's files suggest]
    #[arg(long)]
    engine: Option<Engine>,
    /// How many directories run at once
    #[arg(long, value_name = "N", default_value_t = Options::default().jobs as u16)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..))]
    jobs: u16,
    /// How often to try again after a held lock or a lost connection
    #[arg(long, value_name = "N", default_value_t = Options::default().retries)]
    retries: u32,
    /// Destroy everything, the last directory first. Both `plan` and `apply` need it
    #[arg(long)]
    destroy: bool,
    #[command(flatten)]
    common: CommonArgs,
}

/// Plan each environment, check the plans with the guard, and save them for `apply`
#[derive(clap::Args)]
#[command(after_help = "Examples:
  argocd-stack plan
  argocd-stack plan --env prod --changed-since origin/main --format markdown")]
pub struct PlanArgs {
    #[command(flatten)]
    run: RunArgs,
    /// Release the lock with this id, which a runner's killed pod has left
    #[arg(long, value_name = "ID")]
    unlock: Option<String>,
}

/// Apply the plans that `plan` saved, if the guard lets them through
#[derive(clap::Args)]
#[command(after_help = "Example:
  argocd-stack plan --env prod && argocd-stack apply --env prod")]
pub struct ApplyArgs {
    #[command(flatten)]
    run: RunArgs,
    /// Stop at a directory that needs a new plan because an earlier one has changed
    #[arg(long)]
    saved_only: bool,
    /// Apply without asking
    #[arg(long, short)]
    yes: bool,
}

impl CommonArgs {
    pub fn config(&self) -> Result<Config> {
        Config::load(self.config.as_deref()).map_err(usage)
    }

    pub fn format(&self) -> Format {
        if self.json { Format::Json } else { self.format }
    }
}

struct Terminal {
    yes: bool,
    refusals: mpsc::Sender<miette::Report>,
}

impl Operator for Terminal {
    fn progress(&self, message: &str) {
        // After Ctrl-C the reader of a pipe is gone, and Terraform still needs us to wait.
        let _ = writeln!(io::stderr(), "{}", report::printable(message));
    }

    fn confirm(&self, plans: &[EnvironmentResult]) -> bool {
        let names = Vec::from_iter(plans.iter().map(|it| it.name.as_str())).join(", ");
        let plans = report::environments(plans, Format::Text);
        let change = format!("\n{plans}\n\nApply what is planned above in {names}.");
        let answer = input::confirm(&change, self.yes);
        answer.map_err(|it| self.refusals.send(it)).is_ok()
    }
}

pub fn plan(args: PlanArgs) -> Result<()> {
    run(&args.run, args.unlock, None)
}

pub fn apply(args: ApplyArgs) -> Result<()> {
    run(&args.run, None, Some(&args))
}

/// Runs `apply` if its flags are given, and otherwise `plan`.
fn run(args: &RunArgs, unlock: Option<String>, apply: Option<&ApplyArgs>) -> Result<()> {
    let config = args.common.config()?;
    let mut filter = Filter::default();
    filter.names = args.environments.clone();
    filter.changed_since = args.changed_since.clone();
    filter.single_environment = args.single_env;
    let selected = match config.select(&filter) {
        Ok(selected) if selected.is_empty() => return Ok(()),
        Ok(selected) => selected,
        Err(error @ ConfigError::SeveralEnvironments(_)) => bail!("{error}"),
        Err(error) => return Err(usage(error)),
    };
    if unlock.is_some() && !selected.iter().any(|it| it.has_runner()) {
        return Err(usage(
            "--unlock is for an environment with a runner: use `terraform force-unlock`",
        ));
    }
    let mut options = Options::default();
    options.destroy = args.destroy;
    options.unlock = unlock;
    options.saved_only = apply.is_some_and(|flags| flags.saved_only);
    options.engine = args.engine;
    options.jobs = args.jobs.into();
    options.retries = args.retries;
    let (refusals, refused) = mpsc::channel();
    let yes = apply.is_some_and(|flags| flags.yes);
    let terminal = Arc::new(Terminal { yes, refusals });
    let runner = Runner::new(&config, &selected, options, terminal).into_diagnostic()?;
    let results = apply.map_or_else(|| runner.plan(), |_| runner.apply());
    let mut directories = results.iter().flat_map(|it| &it.directories);
    // A refusal says that nothing was changed, so it is shown only if nothing was applied.
    if let Some(refusal) = refused.try_iter().last()
        && !directories.any(|it| it.status == Status::Applied)
    {
        return Err(refusal);
    }
    output::print(report::environments(&results, args.common.format()))?;
    let stopped = results.iter().filter(|it| !it.status.is_success());
    let stopped: Vec<_> = stopped.map(report::headline).collect();
    if !stopped.is_empty() {
        bail!("{}", stopped.join("; "));
    }
    Ok(())
}
