use argocd_stack_ops::{Error, Listing, Registry, RoleRegistry, RoleToken};
use argocd_stack_token::{Entry, format_time, now};
use miette::{IntoDiagnostic, Result, bail};
use serde_json::{Value, json};

use super::owner::OwnerArgs;
use crate::commands::cluster::ClusterArgs;
use crate::output;

/// List the tokens of the cluster's accounts and of its projects' roles
#[derive(clap::Args)]
#[command(after_help = "Examples:
  argocd-stack token list --account ci --json
  argocd-stack token list --project shop")]
pub struct Args {
    #[command(flatten)]
    owner: OwnerArgs,
    /// Print a JSON array of {account, project, role, id, iat, exp, expired}
    #[arg(long)]
    json: bool,
}

struct Row {
    /// An account's name, or a role's subject.
    account: String,
    project: Option<String>,
    role: Option<String>,
    entry: Entry,
}

pub async fn run(Args { owner, json }: Args, cluster: &ClusterArgs) -> Result<()> {
    let cluster = cluster.connect().await?;
    let mut listing = Listing::default();
    if owner.project.is_none() {
        let listed = Registry::new(&cluster).list(owner.account.as_ref()).await;
        listing = listed.into_diagnostic()?;
    }
    let mut rows = Vec::from_iter(listing.tokens.into_iter().map(Row::of_account));
    if owner.account.is_none() {
        match RoleRegistry::new(&cluster).list(&owner.roles()).await {
            // A pipeline that may read only argocd-secret still gets the accounts' tokens.
            Err(error @ Error::Forbidden { .. }) if owner.project.is_none() => {
                eprintln!("warning: the projects' tokens are left out, since {error}");
            }
            listed => rows.extend(listed.into_diagnostic()?.into_iter().map(Row::of_role)),
        }
    }
    if json {
        let rows = Value::from_iter(rows.iter().map(Row::to_json));
        output::print(format!("{rows:#}"))?;
    } else if !rows.is_empty() {
        output::print(to_table(&rows))?;
    } else if listing.broken.is_empty() {
        let account = owner.account.map(|name| format!(" for account \"{name}\""));
        let whose = account.or(owner.project.map(|name| format!(" for project {name:?}")));
        eprintln!("No tokens{} in {cluster}.", whose.unwrap_or_default());
    }
    if !listing.broken.is_empty() {
        let reasons: Vec<String> = listing.broken.iter().map(ToString::to_string).collect();
        bail!("{}", reasons.join("\n"));
    }
    Ok(())
}

impl Row {
    fn of_account((account, entry): (String, Entry)) -> Self {
        Self {
            account,
            project: None,
            role: None,
            entry,
        }
    }

    fn of_role(token: RoleToken) -> Self {
        Self {
            account: token.subject(),
            project: Some(token.project),
            role: Some(token.role),
            entry: token.entry,
        }
    }

    fn is_expired(&self) -> bool {
        self.entry.exp.is_some_and(|exp| exp <= now())
    }

    fn to_json(&self) -> Value {
        json!({
            "account": self.account,
            "project": self.project,
            "role": self.role,
            "id": self.entry.id,
            "iat": self.entry.iat,
            "exp": self.entry.exp,
            "expired": self.is_expired(),
        })
    }
}

fn to_table(tokens: &[Row]) -> String {
    let mut rows = vec![["ACCOUNT", "ID", "ISSUED", "EXPIRES"].map(String::from)];
    rows.extend(tokens.iter().map(|row| {
        let note = if row.is_expired() { " (expired)" } else { "" };
        [
            // These are escaped, because Argo CD's users can choose any id or name of a role.
            row.account.escape_debug().to_string(),
            row.entry.id.escape_debug().to_string(),
            format_time(row.entry.iat),
            output::expiry(row.entry.exp) + note,
        ]
    }));
    let width = |column: usize| rows.iter().map(|row| row[column].len()).max().unwrap_or(0);
    let (first, second, third) = (width(0), width(1), width(2));
    let line = |[account, id, issued, expires]: &[String; 4]| {
        format!("{account:first$}  {id:second$}  {issued:third$}  {expires}")
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
