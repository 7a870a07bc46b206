//! Facts about the Application by which Argo CD manages itself.

use serde_json::Value;

use super::{Seen, Sight};
use crate::json::Json;

/// The name of the Deployment and of the Service that serve the bundled chart or an archive.
pub(crate) const CHART_SERVER: &str = "argocd-chart-server";

impl Seen {
    pub fn reads_chart_server(&self) -> Sight<bool> {
        let address = format!("git://{CHART_SERVER}.{}.svc/", self.namespace);
        let mut applications = self.application.as_ref()?.iter();
        Ok(applications.any(|it| it["spec"]["source"]["repoURL"].text().starts_with(&address)))
    }
}

/// Whether a repeated sync prunes: as the automated policy says, or else as the last sync did.
pub(crate) fn sync_prunes(application: &Value) -> bool {
    let asked = &application["status"]["operationState"]["operation"]["sync"];
    let automated = application["spec"]["syncPolicy"].get("automated");
    automated.unwrap_or(asked)["prune"] == true
}

/// Whether a repeated sync would delete all of the Application's objects against its `allowEmpty`.
/// Argo CD makes this check only for its own automated syncs.
pub(crate) fn would_prune_everything(application: &Value) -> bool {
    let is_pruned = |object: &Value| object["requiresPruning"] == true;
    // Hooks, and objects that only carry a copy of the tracking mark, have no sync status.
    let is_rendered = |object: &Value| !is_pruned(object) && !object["status"].text().is_empty();
    let objects = application["status"]["resources"].items();
    sync_prunes(application)
        && application["spec"]["syncPolicy"]["automated"]["allowEmpty"] != true
        && objects.iter().any(is_pruned)
        && !objects.iter().any(is_rendered)
}
