mod key;
mod list;
mod mint;
mod revoke;
mod verify;

use std::path::PathBuf;

use argocd_stack_ops::{Cluster, ClusterOptions, Error};
use miette::{Report, Result};

use crate::usage::usage;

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

#[derive(clap::Args)]
#[command(next_help_heading = "Cluster")]
struct ClusterArgs {
    /// The kubeconfig [default: KUBECONFIG, ~/.kube/config, or the pod's service account]
    #[arg(long, global = true, value_name = "FILE")]
    kubeconfig: Option<PathBuf>,
    /// The kubeconfig's context [default: the current one]
    #[arg(long, global = true, value_name = "NAME")]
    context: Option<String>,
    /// Argo CD's namespace [default: the context's, or argocd]
    #[arg(long, short, global = true, value_name = "NAME")]
    namespace: Option<String>,
}

impl ClusterArgs {
    fn any_given(&self) -> bool {
        self.kubeconfig.is_some() || self.context.is_some() || self.namespace.is_some()
    }

    async fn connect(&self) -> Result<Cluster> {
        let options = ClusterOptions {
            kubeconfig: self.kubeconfig.clone(),
            context: self.context.clone(),
            namespace: self.namespace.clone(),
        };
        Cluster::connect(&options)
            .await
            .map_err(|error| match error {
                Error::UnknownContext { .. } | Error::NamespaceName(_) => usage(error),
                _ => Report::from_err(error),
            })
    }

    /// For the commands that a key would have spared the cluster.
    async fn connect_for_key(&self) -> Result<Cluster> {
        self.connect().await.map_err(|error| {
            error.wrap_err(format!(
                "no key was given with --key-file or {}, and there is no cluster to read it from",
                key::VARIABLE
            ))
        })
    }
}

fn describe(cluster: &Cluster) -> String {
    format!(
        "context {:?}, namespace {:?}",
        cluster.context(),
        cluster.namespace()
    )
}

fn describe_expiry(exp: Option<i64>) -> String {
    exp.map_or("never".into(), argocd_stack_token::format_time)
}
