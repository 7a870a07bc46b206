use argocd_stack_ops::{Minted, Registry, RoleRegistry};
use argocd_stack_token::{AccountName, Claims, Lifetime, ProjectRole, SigningKey, now};
use miette::{IntoDiagnostic, Result};
use serde_json::json;

use super::key::{self, KeyArgs};
use crate::commands::block_on;
use crate::commands::cluster::ClusterArgs;
use crate::usage::usage;
use crate::{input, output};

/// Print a new API token
///
/// With a key at hand this works offline, and Argo CD accepts the token once its entry is
/// registered. Without one it signs with the cluster's key and registers the token there.
/// A token of a project's role is always minted in the cluster.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  argocd-stack token mint --account ci --expires-in 90d --yes
  argocd-stack token mint --project shop --role deployer --expires-in 90d
  argocd-stack token mint --account ci --key-file server.key --json")]
#[command(group = clap::ArgGroup::new("owner").args(["account", "project"]).required(true))]
pub struct Args {
    /// The Argo CD account that the token acts as
    #[arg(long, value_name = "NAME")]
    account: Option<AccountName>,
    /// The project whose role the token acts as
    #[arg(
        long,
        value_name = "NAME",
        requires = "role",
        conflicts_with = "key_file"
    )]
    project: Option<String>,
    /// That role
    #[arg(long, value_name = "NAME", conflicts_with = "account")]
    role: Option<String>,
    /// How long the token lasts, such as 90d or 12h [default: no expiry]
    #[arg(long, value_name = "DURATION", allow_hyphen_values = true)]
    expires_in: Option<Lifetime>,
    #[command(flatten)]
    key: KeyArgs,
    /// Print JSON: the token, its account or project and role, its entry, and whether that is registered
    #[arg(long)]
    json: bool,
    /// Change the cluster without asking
    #[arg(long, short)]
    yes: bool,
}

pub fn run(args: Args, cluster: &ClusterArgs) -> Result<()> {
    let (account, registered, Minted { token, entry }) = match &args.account {
        Some(account) => {
            let key = args.key.read(cluster)?;
            let minted = match &key {
                Some(key) => mint_offline(&args, account, key),
                None => block_on(mint_in_cluster(&args, account, cluster))?,
            };
            (account.to_string(), key.is_none(), minted)
        }
        None => {
            let [project, role] = [&args.project, &args.role].map(|it| it.as_deref().unwrap_or(""));
            let role = ProjectRole::new(project, role).map_err(usage)?;
            let minted = block_on(mint_for_role(&args, &role, cluster))?;
            (role.to_string(), true, minted)
        }
    };
    if registered {
        let expiry = output::expiry(entry.exp);
        eprintln!("Registered token {} (expires: {expiry}).", entry.id);
    }
    if !args.json {
        return output::print(token);
    }
    let result = json!({
        "token": token,
        "account": account,
        "project": args.project,
        "role": args.role,
        "entry": entry,
        "registered": registered,
    });
    output::print(format!("{result:#}"))
}

fn mint_offline(args: &Args, account: &AccountName, key: &SigningKey) -> Minted {
    if key.expose().ends_with(b"\n") {
        eprintln!("warning: the key ends with a line end, which is signed with as part of it");
    }
    if key.expose().starts_with("\u{feff}".as_bytes()) || key.expose().starts_with(b"\xff\xfe") {
        eprintln!(
            "warning: the key starts with a byte order mark, which is signed with as part of it"
        );
    }
    let claims = Claims::new(account, now(), args.expires_in);
    let (token, entry) = (claims.sign(key), claims.entry());
    if account.as_str() == "admin" {
        eprintln!(
            "warning: the bootstrap registers no token for admin: use pipeline or one of extra_accounts"
        );
    } else if !args.json {
        eprintln!(
            "Argo CD accepts this token once you give the bootstrap:\n  registered_tokens = {}",
            json!({ account.as_str(): [entry] })
        );
    }
    Minted { token, entry }
}

async fn mint_in_cluster(
    args: &Args,
    account: &AccountName,
    cluster: &ClusterArgs,
) -> Result<Minted> {
    let cluster = key::connect(cluster).await?;
    let registry = Registry::new(&cluster);
    if !args.yes {
        registry.check_mint(account).await.into_diagnostic()?;
    }
    let change = format!("In {cluster}: add a token to account \"{account}\".");
    input::confirm(&change, args.yes)?;
    let minted = registry.mint(account, args.expires_in).await;
    minted.into_diagnostic()
}

async fn mint_for_role(args: &Args, role: &ProjectRole, cluster: &ClusterArgs) -> Result<Minted> {
    let cluster = cluster.connect().await?;
    let registry = RoleRegistry::new(&cluster);
    if !args.yes {
        registry.check_mint(role).await.into_diagnostic()?;
    }
    let (name, project) = (role.name(), role.project());
    let change = format!("In {cluster}: add a token to role {name:?} in project {project:?}.");
    input::confirm(&change, args.yes)?;
    registry.mint(role, args.expires_in).await.into_diagnostic()
}
