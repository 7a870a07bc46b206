use argocd_stack_ops::Registry;
use argocd_stack_token::{Claims, format_time, now, verify};
use miette::{IntoDiagnostic, Result};

use super::key::{self, KeyArgs};
use crate::commands::block_on;
use crate::commands::cluster::ClusterArgs;
use crate::{input, output};

/// Check the token on standard input, and say why it fails
///
/// With a key at hand this checks the signature and the claims. Without one it uses the cluster's
/// key, and also checks that its account or project's role lists it and may use it.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  printenv ARGOCD_AUTH_TOKEN | argocd-stack token verify
  argocd-stack token verify --key-file server.key < token.txt")]
pub struct Args {
    #[command(flatten)]
    key: KeyArgs,
    /// Print a valid token's claims as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, cluster: &ClusterArgs) -> Result<()> {
    let key = args.key.read(cluster)?;
    let token = input::token()?;
    let claims = match key {
        Some(key) => {
            let claims = verify(&token, &key, now()).into_diagnostic()?;
            eprintln!("Checked offline: only the cluster knows whether the token is registered.");
            claims
        }
        None => block_on(verify_in_cluster(&token, cluster))?,
    };
    if args.json {
        return output::print(format!("{:#}", serde_json::json!(claims)));
    }
    output::print(format!(
        "The token is valid.\nsubject: {}\nid:      {}\nissued:  {}\nexpires: {}",
        claims.sub.escape_debug(),
        claims.jti.escape_debug(),
        format_time(claims.iat),
        output::expiry(claims.exp)
    ))
}

async fn verify_in_cluster(token: &str, cluster: &ClusterArgs) -> Result<Claims> {
    let cluster = key::connect(cluster).await?;
    eprintln!("Checking against {cluster}.");
    let registry = Registry::new(&cluster);
    registry.verify(token).await.into_diagnostic()
}
