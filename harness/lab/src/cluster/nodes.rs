//! How many nodes a cluster has, and stopping one.

use super::Cluster;
use crate::error::{Error, Result};
use crate::host::docker;
use crate::images::Images;
use crate::process::Run;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Nodes {
    One,
    /// What high availability needs. The control plane takes pods too.
    Three,
}

impl Nodes {
    pub(super) fn workers(self) -> usize {
        match self {
            Self::One => 0,
            Self::Three => 2,
        }
    }
}

impl Cluster {
    pub fn nodes(&self) -> Result<Nodes> {
        Ok(
            match super::containers(super::NODE_LABEL, &self.id)?.len() {
                0..=2 => Nodes::One,
                _ => Nodes::Three,
            },
        )
    }

    /// Cuts a worker's power.
    pub fn stop_worker(&self, node: &str) -> Result<()> {
        docker().args(["kill", self.worker(node)?]).run().map(drop)
    }

    /// Starts a stopped worker, and waits until it is ready.
    pub fn start_worker(&self, node: &str) -> Result<()> {
        docker().args(["start", self.worker(node)?]).run()?;
        self.kubectl()
            .args([
                "wait",
                "node",
                node,
                "--for=condition=Ready",
                "--timeout=3m",
            ])
            .run()?;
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
