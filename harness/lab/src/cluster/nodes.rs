//! How many nodes a cluster has, and stopping one.

use super::Cluster;
use crate::error::{Error, Result};
use crate::host::docker;
use crate::images::Images;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Nodes {
    One,
    /// What high availability needs. The control plane runs workloads too.
    Three,
}

impl Cluster {
    pub fn nodes(&self) -> Result<Nodes> {
        let has_three = self.node_containers()?.len() >= 3;
        Ok(if has_three { Nodes::Three } else { Nodes::One })
    }

    /// Kills a worker, as a power cut would.
    #[doc(hidden)]
    pub fn stop_worker(&self, node: &str) -> Result<()> {
        docker(&["kill", self.worker(node)?]).map(drop)
    }

    /// Starts a stopped worker, and waits until it is ready.
    #[doc(hidden)]
    pub fn start_worker(&self, node: &str) -> Result<()> {
        docker(&["start", self.worker(node)?])?;
        let ready = "--for=condition=Ready";
        self.run_kubectl(&["wait", "node", node, ready, "--timeout=3m"])?;
        match self.images {
            Images::Built => self.connect_pods(),
            _ => Ok(()),
        }
    }

    fn worker<'a>(&self, node: &'a str) -> Result<&'a str> {
        let prefix = format!("{}-worker", self.id);
        node.starts_with(&prefix).then_some(node).ok_or_else(|| {
            Error::unusable(
                format!("{node:?} is no worker of this lab"),
                format!("Name a node that starts with {prefix}"),
            )
        })
    }
}
