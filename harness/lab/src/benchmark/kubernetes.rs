//! What the benchmark reads from the cluster, and how it empties it.

use serde_json::Value;

use super::timeline::Stopwatch;
use crate::Cluster;
use crate::error::Result;
use crate::process::Run;

pub(super) const NAMESPACE: &str = "argocd";

pub(super) struct Pod {
    pub component: String,
    pub uid: String,
}

pub(super) fn pods(cluster: &Cluster) -> Result<Vec<Pod>> {
    let pods = list(cluster, "pods")?.into_iter().map(|pod| Pod {
        component: component(&pod).into(),
        uid: pod["metadata"]["uid"].to_string(),
    });
    Ok(pods.collect())
}

/// Notes when each new pod was created, and when it became ready or, for a Job's, ended.
pub(super) fn mark_pods(cluster: &Cluster, stopwatch: &mut Stopwatch) -> Result<()> {
    let mut pods = list(cluster, "pods")?;
    // Of a component's pods, the newest counts.
    pods.sort_by_key(|pod| pod["metadata"]["creationTimestamp"].to_string());
    for pod in &pods {
        let (name, status) = (component(pod), &pod["status"]);
        stopwatch.mark(
            format!("pod {name} created"),
            &pod["metadata"]["creationTimestamp"],
        );
        let ended = &status["containerStatuses"][0]["state"]["terminated"]["finishedAt"];
        stopwatch.mark(format!("pod {name} ended"), ended);
        for condition in status["conditions"].as_array().into_iter().flatten() {
            if condition["type"] == "Ready" && condition["status"] == "True" {
                stopwatch.mark(
                    format!("pod {name} ready"),
                    &condition["lastTransitionTime"],
                );
            }
        }
    }
    Ok(())
}

/// Notes Argo CD's last sync of itself, if it has an Application.
pub(super) fn mark_sync(cluster: &Cluster, stopwatch: &mut Stopwatch) -> Result<()> {
    for application in list(cluster, "applications.argoproj.io")? {
        let sync = &application["status"]["operationState"];
        stopwatch.mark("Argo CD's last sync started", &sync["startedAt"]);
        stopwatch.mark("Argo CD's last sync ended", &sync["finishedAt"]);
    }
    Ok(())
}

/// Removes whichever Argo CD is there, with its CRDs, and returns once all of it is gone.
pub(super) fn empty(cluster: &Cluster) -> Result<()> {
    let delete = |what: &[&str]| {
        let mut kubectl = cluster.kubectl();
        kubectl.args(["delete", "--ignore-not-found", "--timeout=5m"]);
        kubectl.args(what).run().map(drop)
    };
    // The controller goes first, or it would put the rest back.
    for kinds in ["statefulsets,deployments,jobs", "pods"] {
        delete(&[kinds, "--all", "--now", "--namespace", NAMESPACE])?;
    }
    let crds = ["applications", "applicationsets", "appprojects"];
    let crds = crds.map(|name| format!("crd/{name}.argoproj.io"));
    delete(&crds.each_ref().map(String::as_str))?;
    let roles = "clusterroles,clusterrolebindings";
    let names = cluster
        .kubectl()
        .args(["get", roles, "--output=name"])
        .run()?;
    let mut objects: Vec<_> = names
        .lines()
        .filter(|name| name.contains("/argocd-"))
        .collect();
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
