use std::fs::File;
use std::path::PathBuf;

use argocd_stack_ops::Cluster;
use argocd_stack_token::SigningKey;
use miette::{Result, WrapErr};

use crate::commands::cluster::ClusterArgs;
use crate::input;
use crate::usage::usage;

const VARIABLE: &str = "ARGOCD_SERVER_SECRETKEY";

#[derive(clap::Args)]
pub struct KeyArgs {
    /// Work offline with the key in this file, byte for byte [default: the key in
    /// ARGOCD_SERVER_SECRETKEY, or else the cluster's]
    #[arg(long, value_name = "FILE")]
    key_file: Option<PathBuf>,
}

impl KeyArgs {
    /// The key in `--key-file` or the variable, if either is given. An empty variable is an error:
    /// a pipeline that lost its secret must not fall back on whichever cluster it can reach.
    pub fn read(&self, cluster: &ClusterArgs) -> Result<Option<SigningKey>> {
        let (origin, bytes) = match (&self.key_file, std::env::var_os(VARIABLE)) {
            (Some(path), _) => {
                let origin = format!("--key-file {}", path.display());
                let bytes = File::open(path)
                    .and_then(input::read_bounded)
                    .map_err(|error| usage(format!("cannot read {origin}: {error}")))?;
                (origin, bytes)
            }
            (None, Some(value)) => (VARIABLE.into(), value.into_encoded_bytes()),
            (None, None) => return Ok(None),
        };
        let key = SigningKey::new(bytes).map_err(|error| usage(format!("{origin}: {error}")))?;
        if cluster.any_given() {
            eprintln!("warning: the key comes from {origin}, so the cluster is not used");
        }
        Ok(Some(key))
    }
}

/// Connects for a command that could also work offline. A failure says how to give it a key.
pub async fn connect(cluster: &ClusterArgs) -> Result<Cluster> {
    cluster.connect().await.wrap_err(format!(
        "no key was given with --key-file or {VARIABLE}, and there is no cluster to read it from"
    ))
}
