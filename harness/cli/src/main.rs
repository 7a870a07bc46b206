//! The `argocd-stack` binary: arguments and output only.

mod commands;
mod input;
mod output;
mod usage;

use std::io::Write;
use std::process::ExitCode;

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{CommandFactory, Parser};
use miette::{MietteHandlerOpts, Result};

use crate::commands::backup::{restore, save};
use crate::commands::environments::{self, ApplyArgs, PlanArgs};
use crate::commands::{adopt, completions, credentials, doctor, guard, hash, recover, token};
use crate::usage::Usage;

#[derive(Parser)]
#[command(
    version,
    about,
    after_help = "Examples:
  argocd-stack credentials --out credentials.auto.tfvars.json
  argocd-stack token mint --account ci --expires-in 90d

Exit codes: 0 success, 1 a failed check or run, 2 a wrong call."
)]
struct Cli {
    /// Show each request and each Terraform call, without bodies or flags
    #[arg(long, short, global = true)]
    verbose: bool,
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Run the stack on a local kind cluster
    #[cfg(feature = "lab")]
    #[command(subcommand, after_help = "Example:\n  argocd-stack lab up")]
    Lab(commands::lab::Command),
    Token(token::Args),
    Hash(hash::Args),
    Credentials(credentials::Args),
    Doctor(doctor::Args),
    Recover(recover::Args),
    Backup(save::Args),
    Restore(restore::Args),
    Adopt(adopt::Args),
    Plan(PlanArgs),
    Apply(ApplyArgs),
    Runs(commands::runs::Args),
    Guard(guard::Args),
    Completions(completions::Args),
}

fn run(Cli { verbose, command }: Cli) -> Result<()> {
    if verbose {
        // Only this project's own lines are shown, since a library's may quote a Secret.
        env_logger::Builder::new()
            .filter_module("argocd_stack", log::LevelFilter::Debug)
            .format(|line, record| writeln!(line, "> {}", record.args()))
            .init();
    }
    // Unwrapped, a message stays one line that a pipeline's log can be searched for.
    miette::set_hook(Box::new(|_| {
        Box::new(MietteHandlerOpts::new().wrap_lines(false).build())
    }))?;
    match command {
        #[cfg(feature = "lab")]
        Command::Lab(command) => commands::lab::run(command),
        Command::Token(args) => token::run(args),
        Command::Hash(args) => hash::run(args),
        Command::Credentials(args) => credentials::run(args),
        Command::Doctor(args) => doctor::run(args),
        Command::Recover(args) => recover::run(args),
        Command::Backup(args) => save::run(args),
        Command::Restore(args) => restore::run(args),
        Command::Adopt(args) => adopt::run(args),
        Command::Plan(args) => environments::plan(args),
        Command::Apply(args) => environments::apply(args),
        Command::Runs(args) => commands::runs::run(args),
        Command::Guard(args) => guard::run(args),
        Command::Completions(args) => completions::run(args, Cli::command()),
    }
}

/// A stray argument is often a token or a password, which clap would repeat in a pipeline's log.
fn parse() -> Cli {
    Cli::try_parse().unwrap_or_else(|mut error| {
        let argument = error.get(ContextKind::InvalidArg);
        let is_value = argument.is_some_and(|argument| !argument.to_string().starts_with('-'));
        if error.kind() == ErrorKind::UnknownArgument && is_value {
            let tip = vec!["tokens and passwords are read from standard input".into()];
            error.insert(ContextKind::InvalidArg, ContextValue::String("***".into()));
            error.insert(ContextKind::Suggested, ContextValue::StyledStrs(tip));
        }
        error.exit()
    })
}

fn main() -> ExitCode {
    let Err(error) = run(parse()) else {
        return ExitCode::SUCCESS;
    };
    eprint!("{error:?}");
    ExitCode::from(if error.is::<Usage>() { 2 } else { 1 })
}
