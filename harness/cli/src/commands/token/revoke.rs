use argocd_stack_ops::Registry;
use argocd_stack_token::AccountName;
use miette::{IntoDiagnostic, Result};

use crate::commands::cluster::ClusterArgs;
use crate::usage::usage;
use crate::{input, output};

/// Take a token off its account's list, so that Argo CD refuses it
#[derive(clap::Args)]
#[command(after_help = "Example:
  argocd-stack token revoke 5f0c1c9e-6d0a-4a53-9a40-2f3f6f1f7b11 --yes")]
pub struct Args {
    /// The token's id, as `token list` and `token verify` show it
    id: String,
    /// The token's account, needed only if several list this id
    #[arg(long, value_name = "NAME")]
    account: Option<AccountName>,
    /// Change the cluster without asking
    #[arg(long, short)]
    yes: bool,
}

pub async fn run(args: Args, cluster: &ClusterArgs) -> Result<()> {
    let id = &args.id;
    // The messages below repeat the id, and must not repeat a token.
    if id.starts_with("eyJ") && id.split('.').count() == 3 {
        return Err(usage(
            "that is a token, not its id: `argocd-stack token verify` shows the id",
        ));
    }
    let cluster = cluster.connect().await?;
    let registry = Registry::new(&cluster);
    let owner = registry.owner(id, args.account.as_ref()).await;
    let account = owner.into_diagnostic()?;
    let change = format!("In {cluster}: revoke token {id:?} of account {account:?}.");
    input::confirm(&change, args.yes)?;
    registry.revoke(&account, id).await.into_diagnostic()?;
    output::print(format!("Revoked token {id:?} of account {account:?}."))
}
