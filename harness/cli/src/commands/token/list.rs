use argocd_stack_ops::{Listing, Registry};
use argocd_stack_token::{AccountName, Entry, format_time, now};
use miette::{IntoDiagnostic, Result, bail};
use serde_json::{Value, json};

use crate::commands::cluster::ClusterArgs;
use crate::output;

/// List the tokens that are registered in the cluster
#[derive(clap::Args)]
#[command(after_help = "Example:
  argocd-stack token list --account ci --json")]
pub struct Args {
    /// List only this account's tokens
    #[arg(long, value_name = "NAME")]
    account: Option<AccountName>,
    /// Print a JSON array of {account, id, iat, exp, expired}
    #[arg(long)]
    json: bool,
}

pub async fn run(args: Args, cluster: &ClusterArgs) -> Result<()> {
    let cluster = cluster.connect().await?;
    let listing = Registry::new(&cluster).list(args.account.as_ref()).await;
    let Listing { tokens, broken } = listing.into_diagnostic()?;
    if args.json {
        output::print(format!("{:#}", to_json(&tokens)))?;
    } else if !tokens.is_empty() {
        output::print(to_table(&tokens))?;
    } else if broken.is_empty() {
        let whose = args.account.map(|name| format!(" for account \"{name}\""));
        eprintln!("No tokens{} in {cluster}.", whose.unwrap_or_default());
    }
    if !broken.is_empty() {
        let reasons: Vec<String> = broken.iter().map(ToString::to_string).collect();
        bail!("{}", reasons.join("\n"));
    }
    Ok(())
}

fn is_expired(entry: &Entry) -> bool {
    entry.exp.is_some_and(|exp| exp <= now())
}

fn to_json(tokens: &[(String, Entry)]) -> Value {
    let row = |(account, entry): &(String, Entry)| {
        json!({
            "account": account,
            "id": entry.id,
            "iat": entry.iat,
            "exp": entry.exp,
            "expired": is_expired(entry),
        })
    };
    tokens.iter().map(row).collect()
}

fn to_table(tokens: &[(String, Entry)]) -> String {
    let mut rows = vec![["ACCOUNT", "ID", "ISSUED", "EXPIRES"].map(String::from)];
    rows.extend(tokens.iter().map(|(account, entry)| {
        let note = if is_expired(entry) { " (expired)" } else { "" };
        [
            account.clone(),
            // Escaped, because an account can choose any id for a token that it makes through the API.
            entry.id.escape_debug().to_string(),
            format_time(entry.iat),
            output::expiry(entry.exp) + note,
        ]
    }));
    let width = |column: usize| rows.iter().map(|row| row[column].len()).max().unwrap_or(0);
    let (first, second, third) = (width(0), width(1), width(2));
    let line = |[account, id, issued, expires]: &[String; 4]| {
        format!("{account:first$}  {id:second$}  {issued:third$}  {expires}")
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
