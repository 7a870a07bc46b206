//! What the benchmark reads from the cluster, and how it empties it.

use std::collections::BTreeMap;

use serde_json::Value;

use super::timeline::Sample;
use crate::Cluster;
use crate::error::Result;
use crate::process::Run;

pub(super) const NAMESPACE: &str = "argocd";

/// Each pod's component, by the pod's uid.
pub(super) fn pods(cluster: &Cluster) -> Result<BTreeMap<String, String>> {
    let entry = |pod: &Value| (pod["metadata"]["uid"].to_string(), component(pod).into());
    Ok(list(cluster, "pods")?.iter().map(entry).collect())
}

/// Notes when each new pod was created, and when it became ready or, for a Job's, ended.
pub(super) fn mark_pods(cluster: &Cluster, sample: &mut Sample) -> Result<()> {
    let mut pods = list(cluster, "pods")?;
    // A later event replaces one of the same name, so each component's newest pod counts.
    pods.sort_by_key(|pod| pod["metadata"]["creationTimestamp"].to_string());
    for pod in &pods {
        let (name, status) = (component(pod), &pod["status"]);
        let created = &pod["metadata"]["creationTimestamp"];
        sample.mark(format!("pod {name} created"), created);
        let ended = &status["containerStatuses"][0]["state"]["terminated"]["finishedAt"];
        sample.mark(format!("pod {name} ended"), ended);
        for condition in status["conditions"].as_array().into_iter().flatten() {
            if condition["type"] == "Ready" && condition["status"] == "True" {
                let ready = &condition["lastTransitionTime"];
                sample.mark(format!("pod {name} ready"), ready);
            }
        }
    }
    Ok(())
}

/// Notes Argo CD's last sync of itself, if it has an Application.
pub(super) fn mark_sync(cluster: &Cluster, sample: &mut Sample) -> Result<()> {
    for application in list(cluster, "applications.argoproj.io")? {
        let sync = &application["status"]["operationState"];
        sample.mark("Argo CD's last sync started", &sync["startedAt"]);
        sample.mark("Argo CD's last sync ended", &sync["finishedAt"]);
    }
    Ok(())
}

/// Removes whichever Argo CD is there, with its CRDs, and returns once all of it is gone.
pub(super) fn empty(cluster: &Cluster) -> Result<()> {
    let command = ["delete", "--ignore-not-found", "--timeout=5m"];
    let delete = |what: &[&str]| cluster.run_kubectl(&[&command, what].concat()).map(drop);
    // The controller goes first, or it would put the rest back.
    for kinds in ["statefulsets,deployments,jobs", "pods"] {
        delete(&[kinds, "--all", "--now", "--namespace", NAMESPACE])?;
    }
    let crds = ["applications", "applicationsets", "appprojects"];
    let crds = crds.map(|name| format!("crd/{name}.argoproj.io"));
    delete(&crds.each_ref().map(String::as_str))?;
    let roles = "clusterroles,clusterrolebindings";
    let names = cluster.run_kubectl(&["get", roles, "--output=name"])?;
    let mut objects = Vec::from_iter(names.lines().filter(|name| name.contains("/argocd-")));
    let namespace = format!("namespace/{NAMESPACE}");
    objects.push(&namespace);
    delete(&objects)
}

fn list(cluster: &Cluster, kind: &str) -> Result<Vec<Value>> {
    let mut kubectl = cluster.kubectl();
    kubectl.args(["get", kind, "--output=json", "--namespace", NAMESPACE]);
    let listing = kubectl.run_json()?;
    Ok(listing["items"].as_array().cloned().unwrap_or_default())
}

fn component(pod: &Value) -> &str {
    let metadata = &pod["metadata"];
    let name = metadata["labels"]["app.kubernetes.io/name"].as_str();
    name.or(metadata["name"].as_str()).unwrap_or_default()
}
