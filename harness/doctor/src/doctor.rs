//! What to examine.

use argocd_stack_terraform::Terraform;

use crate::prelude::*;
use crate::report::Report;
use crate::runner;
use crate::seen::Seen;

/// Examines one Argo CD and, if it is given one, the Terraform directory that installed it.
#[derive(Clone)]
pub struct Doctor {
    /// The cluster, or why there is none.
    pub(crate) cluster: Result<Cluster, String>,
    /// The directory, with the further arguments of a plan there.
    pub(crate) directory: Option<(Terraform, Vec<String>)>,
    tokens: Vec<(String, String)>,
}

impl Doctor {
    pub fn new(cluster: &Cluster) -> Self {
        Self::of(Ok(cluster.clone()))
    }

    /// For a kubeconfig that cannot be used: the reason is reported, and the other checks run.
    pub fn without_cluster(reason: impl Into<String>) -> Self {
        Self::of(Err(reason.into()))
    }

    fn of(cluster: Result<Cluster, String>) -> Self {
        Self {
            cluster,
            directory: None,
            tokens: Vec::new(),
        }
    }

    /// Also checks this directory's state. A plan, with these further arguments, is made only
    /// when the cluster has objects that the state may have lost.
    pub fn with_terraform(mut self, terraform: Terraform, plan_arguments: Vec<String>) -> Self {
        self.directory = Some((terraform, plan_arguments));
        self
    }

    /// Also checks this token, if it belongs to this Argo CD. `origin` names it in findings.
    pub fn with_token(mut self, origin: impl Into<String>, token: impl Into<String>) -> Self {
        self.tokens.push((origin.into(), token.into()));
        self
    }

    /// Runs every check that it can. `progress` hears at once of anything that makes it wait.
    pub async fn examine(&self, progress: impl Fn(&str)) -> Report {
        runner::run(&self.gather(&progress).await)
    }

    pub(crate) async fn gather(&self, progress: &dyn Fn(&str)) -> Seen {
        let cluster = self.cluster.clone().map_err(Gap::Denied);
        let directory = self.directory.as_ref();
        let gather = Seen::gather(cluster, directory, self.tokens.clone(), progress);
        // The future is too large for the stack of a caller's thread.
        Box::pin(gather).await
    }
}
