//! Carries out a restore.

use std::time::{Duration, Instant};

use argocd_stack_cluster::Target;
use argocd_stack_contract::names::SECRET;
use serde_json::json;

use crate::collect::CRDS;
use crate::error::{Error, Result};
use crate::manifest::{Kind, with_type};
use crate::plan::{Restore, Step};

/// How long a new CRD may take to be served.
const PATIENCE: Duration = Duration::from_secs(60);

impl Restore {
    /// Takes the steps in order, and tells `finished` of each. An object that Kubernetes refuses does not
    /// hold up the others, unless they depend on it.
    pub async fn run(&self, mut finished: impl FnMut(&Step, Result<()>)) {
        for step in &self.steps {
            let outcome = self.take(step).await;
            let object = &step.object;
            // If argocd-secret has appeared since the plan, it may have another signing key.
            let is_needed = object.is(Kind::Secret, SECRET)
                || object.is(Kind::Namespace, self.cluster.namespace())
                || object.kind == Kind::CustomResourceDefinition;
            let is_cut_off = matches!(
                outcome,
                Err(Error::Cluster(
                    argocd_stack_cluster::Error::Unreachable { .. }
                ))
            );
            let must_stop = is_cut_off || (is_needed && outcome.is_err());
            finished(step, outcome);
            if must_stop {
                return;
            }
        }
    }

    async fn take(&self, step: &Step) -> Result<()> {
        let object = &step.object;
        let there = self.cluster.clone().with_namespace(object.namespace());
        // The plan has compared the signing keys, and a new cluster has nothing else to compare.
        let target = Target::without_directory(&there);
        let is_written = with_type!(object.kind, K => match &step.live {
            None => target.create::<K>(&json!(object)).await?,
            Some(live) => target.patch::<K>(&live.typed(), json!({ "data": object.data() })).await?,
        });
        match CRDS
            .iter()
            .find(|(_, name)| object.is(Kind::CustomResourceDefinition, name))
        {
            Some((kind, name)) => self.wait_until_served(*kind, name).await,
            None if is_written => Ok(()),
            None => Err(Error::Changed(step.to_string())),
        }
    }

    async fn wait_until_served(&self, kind: Kind, crd: &str) -> Result<()> {
        let deadline = Instant::now() + PATIENCE;
        while !with_type!(kind, K => self.cluster.serves::<K>().await?) {
            if Instant::now() > deadline {
                return Err(Error::NotServed(crd.into()));
            }
            tokio::time::sleep(Duration::from_millis(200)).await;
        }
        Ok(())
    }
}
