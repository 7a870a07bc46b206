//! The checks of whether Argo CD is there and runs.

use serde_json::json;

use crate::table::{forbid, table};

table! {
    settings_missing {
        faulty: |api| api.remove("configmaps/argocd-cm") => "ConfigMap argocd-cm is gone",
        unanswered: forbid("configmaps") => "may not list configmaps",
    }
    workload_not_ready {
        faulty: |api| api.change("deployments/argocd-server", json!({ "status": { "readyReplicas": 0 } }))
            => "Deployment argocd-server has 0 of 1 pods ready",
        unanswered: forbid("deployments") => "may not list deployments",
    }
}
