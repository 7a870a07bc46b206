mod key;
mod list;
mod mint;
mod revoke;
mod verify;

use argocd_stack_ops::Cluster;
use miette::Result;

use super::cluster::{ClusterArgs, describe};

/// Mint, verify, list and revoke Argo CD's API tokens
#[derive(clap::Args)]
#[command(after_help = "Example:
  argocd-stack token mint --account ci --expires-in 90d")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    cluster: ClusterArgs,
}

#[derive(clap::Subcommand)]
enum Command {
    Mint(mint::Args),
    Verify(verify::Args),
    List(list::Args),
    Revoke(revoke::Args),
}

pub fn run(args: Args) -> Result<()> {
    match args.command {
        Command::Mint(mint) => mint::run(mint, &args.cluster),
        Command::Verify(verify) => verify::run(verify, &args.cluster),
        Command::List(list) => super::block_on(list::run(list, &args.cluster)),
        Command::Revoke(revoke) => super::block_on(revoke::run(revoke, &args.cluster)),
    }
}

impl ClusterArgs {
    /// Connects for a command that could also work offline. A failure says how to give it a key.
    async fn connect_for_key(&self) -> Result<Cluster> {
        self.connect().await.map_err(|error| {
            error.wrap_err(format!(
                "no key was given with --key-file or {}, and there is no cluster to read it from",
                key::VARIABLE
            ))
        })
    }
}

fn describe_expiry(exp: Option<i64>) -> String {
    exp.map_or("never".into(), argocd_stack_token::format_time)
}
