//! kubectl's flags for choosing a cluster.

use std::path::PathBuf;

use argocd_stack_ops::{Cluster, ClusterOptions, Error};
use miette::{Report, Result};

use crate::usage::usage;

#[derive(clap::Args)]
#[command(next_help_heading = "Cluster")]
pub struct ClusterArgs {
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
    pub fn any_given(&self) -> bool {
        self.kubeconfig.is_some() || self.context.is_some() || self.namespace.is_some()
    }

    pub async fn connect(&self) -> Result<Cluster> {
        let options = ClusterOptions {
            kubeconfig: self.kubeconfig.clone(),
            context: self.context.clone(),
            namespace: self.namespace.clone(),
        };
        let connected = Cluster::connect(&options).await;
        connected.map_err(|error| match error {
            Error::UnknownContext { .. } | Error::NamespaceName(_) => usage(error),
            _ => Report::from_err(error),
        })
    }
}
