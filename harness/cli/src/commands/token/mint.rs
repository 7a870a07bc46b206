use argocd_stack_ops::{Minted, Registry};
use argocd_stack_token::{AccountName, Claims, Lifetime, SigningKey, now};
use miette::{IntoDiagnostic, Result};
use serde_json::json;

use super::key::{self, KeyArgs};
use crate::commands::block_on;
use crate::commands::cluster::ClusterArgs;
use crate::{input, output};

/// Print a new API token
///
/// With a key at hand this works offline, and Argo CD accepts the token once its entry is
/// registered. Without one it signs with the cluster's key and registers the token there.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  argocd-stack token mint --account ci --expires-in 90d --yes
  argocd-stack token mint --account ci --key-file server.key --json")]
pub struct Args {
    /// The Argo CD account that the token acts as
    #[arg(long, value_name = "NAME")]
    account: AccountName,
    /// How long the token lasts, such as 90d or 12h [default: no expiry]
    #[arg(long, value_name = "DURATION", allow_hyphen_values = true)]
    expires_in: Option<Lifetime>,
    #[command(flatten)]
    key: KeyArgs,
    /// Print JSON: the token, its account, its entry, and whether that is registered
    #[arg(long)]
    json: bool,
    /// Change the cluster without asking
    #[arg(long, short)]
    yes: bool,
}

pub fn run(args: Args, cluster: &ClusterArgs) -> Result<()> {
    let key = args.key.read(cluster)?;
    let Minted { token, entry } = match &key {
        Some(key) => mint_offline(&args, key),
        None => block_on(mint_in_cluster(&args, cluster))?,
    };
    if !args.json {
        return output::print(token);
    }
    let result = json!({
        "token": token,
        "account": args.account.as_str(),
        "entry": entry,
        "registered": key.is_none(),
    });
    output::print(format!("{result:#}"))
}

fn mint_offline(args: &Args, key: &SigningKey) -> Minted {
    if key.expose().ends_with(b"\n") {
        eprintln!("warning: the key ends with a line end, which is signed with as part of it");
    }
    if key.expose().starts_with("\u{feff}".as_bytes()) || key.expose().starts_with(b"\xff\xfe") {
        eprintln!(
            "warning: the key starts with a byte order mark, which is signed with as part of it"
        );
    }
    let claims = Claims::new(&args.account, now(), args.expires_in);
    let (token, entry) = (claims.sign(key), claims.entry());
    if args.account.as_str() == "admin" {
        eprintln!(
            "warning: the bootstrap registers no token for admin: use pipeline or one of extra_accounts"
        );
    } else if !args.json {
        eprintln!(
            "Argo CD accepts this token once you give the bootstrap:\n  registered_tokens = {}",
            json!({ args.account.as_str(): [entry] })
        );
    }
    Minted { token, entry }
}

async fn mint_in_cluster(args: &Args, cluster: &ClusterArgs) -> Result<Minted> {
    let cluster = key::connect(cluster).await?;
    let registry = Registry::new(&cluster);
    if !args.yes {
        registry.check_mint(&args.account).await.into_diagnostic()?;
    }
    let change = format!("In {cluster}: add a token to account \"{}\".", args.account);
    input::confirm(&change, args.yes)?;
    let minted = registry.mint(&args.account, args.expires_in).await;
    let minted = minted.into_diagnostic()?;
    let (id, expiry) = (&minted.entry.id, output::expiry(minted.entry.exp));
    eprintln!("Registered token {id} (expires: {expiry}).");
    Ok(minted)
}
