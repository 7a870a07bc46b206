//! Which cluster the flags, the kubeconfig or the pod lead to.

use std::path::PathBuf;

use kube::Config;
use kube::config::{KubeConfigOptions, Kubeconfig, KubeconfigError};

use crate::error::{Error, Result};

/// Stands for the context's name in a pod that has no kubeconfig.
pub const IN_CLUSTER: &str = "in-cluster";

/// Which cluster to use, as kubectl's flags of the same names say it.
#[derive(Clone, Debug, Default)]
pub struct ClusterOptions {
    /// Otherwise `KUBECONFIG`, `~/.kube/config`, or the pod's service account.
    pub kubeconfig: Option<PathBuf>,
    /// Otherwise the current context.
    pub context: Option<String>,
    /// Otherwise the context's namespace, or `argocd` where that is `default`.
    pub namespace: Option<String>,
}

/// Returns the context's name and its settings.
pub async fn load_config(options: &ClusterOptions) -> Result<(String, Config)> {
    let kubeconfig = match &options.kubeconfig {
        Some(path) => Kubeconfig::read_from(path),
        None => Kubeconfig::read(),
    };
    // A kubeconfig that was asked for and is missing must never lead to another cluster.
    let nothing_chosen = options.kubeconfig.is_none()
        && options.context.is_none()
        && std::env::var_os("KUBECONFIG").is_none_or(|paths| paths.is_empty());
    let kubeconfig = match kubeconfig {
        Err(error @ (KubeconfigError::FindPath | KubeconfigError::ReadConfig(..)))
            if nothing_chosen =>
        {
            let config = Config::incluster().map_err(|_| unusable_config(error))?;
            return Ok((IN_CLUSTER.into(), config));
        }
        other => other.map_err(unusable_config)?,
    };

    let name = (options.context.clone())
        .or_else(|| kubeconfig.current_context.clone())
        .filter(|name| !name.is_empty())
        .ok_or_else(|| Error::Kubeconfig("it has no current context".into()))?;
    let known: Vec<String> = kubeconfig.contexts.iter().map(|c| c.name.clone()).collect();
    if !known.contains(&name) {
        return Err(Error::UnknownContext { name, known });
    }
    let choice = KubeConfigOptions {
        context: Some(name.clone()),
        ..Default::default()
    };
    let config = Config::from_custom_kubeconfig(kubeconfig, &choice).await;
    Ok((name, config.map_err(unusable_config)?))
}

/// Keeps the first line only: the YAML parser goes on to quote the file, credentials included.
pub fn unusable_config(error: impl std::error::Error) -> Error {
    Error::Kubeconfig(error.to_string().lines().next().unwrap_or_default().into())
}
