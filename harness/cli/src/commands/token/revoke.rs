use argocd_stack_ops::{Cluster, Error, Registry, RoleRegistry};
use miette::{IntoDiagnostic, Result, WrapErr};

use super::owner::OwnerArgs;
use crate::commands::cluster::ClusterArgs;
use crate::usage::usage;
use crate::{input, output};

/// Take a token off the list of its account or role, so that Argo CD refuses it
///
/// It looks for the id among the accounts' tokens first, and then among the projects'.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  argocd-stack token revoke 5f0c1c9e-6d0a-4a53-9a40-2f3f6f1f7b11 --yes
  argocd-stack token revoke nightly --project shop --role deployer")]
pub struct Args {
    /// The token's id, as `token list` and `token verify` show it
    id: String,
    #[command(flatten)]
    owner: OwnerArgs,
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
    if args.owner.project.is_some() {
        return revoke_from_role(&args, &cluster, None).await;
    }
    let registry = Registry::new(&cluster);
    let account = match registry.owner(id, args.owner.account.as_ref()).await {
        Err(miss @ (Error::UnknownToken(_) | Error::BrokenList(_)))
            if args.owner.account.is_none() =>
        {
            return revoke_from_role(&args, &cluster, Some(miss)).await;
        }
        owner => owner.into_diagnostic()?,
    };
    let what = format!("token {id:?} of account {account:?}");
    input::confirm(&format!("In {cluster}: revoke {what}."), args.yes)?;
    registry.revoke(&account, id).await.into_diagnostic()?;
    // A pipeline that may read only argocd-secret has revoked the token all the same.
    if let Ok(Some(secret)) = registry.token_secret(&account, id).await {
        eprintln!(
            "warning: Secret {secret} holds the revoked token until a renewal, if token_lifetime is set. For a new one now, change the account's token_rotation and apply"
        );
    }
    output::print(format!("Revoked {what}."))
}

/// `miss` says why no account was found for the token, if the accounts were searched.
async fn revoke_from_role(args: &Args, cluster: &Cluster, miss: Option<Error>) -> Result<()> {
    let registry = RoleRegistry::new(cluster);
    let found = registry.find(&args.id, &args.owner.roles()).await;
    let token = match miss {
        Some(miss) => found.into_diagnostic().wrap_err(miss)?,
        None => found.into_diagnostic()?,
    };
    let (id, role, project) = (&args.id, &token.role, &token.project);
    let what = format!("token {id:?} of role {role:?} in project {project:?}");
    input::confirm(&format!("In {cluster}: revoke {what}."), args.yes)?;
    registry.revoke(&token).await.into_diagnostic()?;
    output::print(format!("Revoked {what}."))
}
