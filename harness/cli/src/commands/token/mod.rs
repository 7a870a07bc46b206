mod key;
mod list;
mod mint;
mod owner;
mod revoke;
mod verify;

use miette::Result;

use super::block_on;
use super::cluster::ClusterArgs;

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
        Command::List(list) => block_on(list::run(list, &args.cluster)),
        Command::Revoke(revoke) => block_on(revoke::run(revoke, &args.cluster)),
    }
}
