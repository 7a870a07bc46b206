//! Reading and changing Argo CD's namespace.

use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use argocd_stack_lab::Cluster;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

use super::command::Succeed;

pub struct Kubernetes(pub Cluster);

impl Kubernetes {
    pub fn kubectl(&self, arguments: &[&str]) -> Command {
        let mut kubectl = self.0.kubectl();
        kubectl.arg("--namespace=argocd").args(arguments);
        kubectl
    }

    pub fn run(&self, arguments: &[&str]) -> Result<String> {
        self.kubectl(arguments).succeed()
    }

    /// One object as `kind/name`, or the list of a kind.
    pub fn get(&self, what: &str) -> Result<Value> {
        Ok(serde_json::from_str(&self.run(&[
            "get",
            what,
            "--output=json",
        ])?)?)
    }

    /// The pods that a label selector matches, those on their way out included.
    pub fn select_pods(&self, selector: &str) -> Result<Vec<Value>> {
        let list = self.run(&["get", "pods", "--selector", selector, "--output=json"])?;
        Ok(serde_json::from_value(
            serde_json::from_str::<Value>(&list)?["items"].take(),
        )?)
    }

    pub fn exists(&self, object: &str) -> Result<bool> {
        Ok(!self
            .run(&["get", object, "--ignore-not-found", "--output=name"])?
            .is_empty())
    }

    pub fn apply(&self, object: &Value) -> Result<String> {
        self.kubectl(&["apply", "--filename=-"])
            .input(&object.to_string())?
            .succeed()
    }

    pub fn patch(&self, object: &str, patch: &Value) -> Result<String> {
        self.kubectl(&["patch", object, "--type=merge", "--patch-file=/dev/stdin"])
            .input(&patch.to_string())?
            .succeed()
    }

    pub fn secret(&self, name: &str, key: &str) -> Result<String> {
        let secret = self.get(&format!("secret/{name}"))?;
        let encoded = secret["data"][key]
            .as_str()
            .with_context(|| format!("{name} has no key {key}"))?;
        Ok(String::from_utf8(BASE64_STANDARD.decode(encoded)?)?)
    }

    /// The running pods that are not on their way out, by their name label.
    pub fn pods(&self) -> Result<BTreeMap<String, Value>> {
        let list = self.get("pods")?;
        let pods = list["items"].as_array().into_iter().flatten();
        Ok(pods
            .filter(|pod| {
                pod["status"]["phase"] == "Running"
                    && pod["metadata"]["deletionTimestamp"].is_null()
            })
            .filter_map(|pod| {
                Some((
                    pod["metadata"]["labels"]["app.kubernetes.io/name"]
                        .as_str()?
                        .into(),
                    pod.clone(),
                ))
            })
            .collect())
    }

    /// The name labels of the pods that have been replaced since `before`.
    pub fn replaced_since(&self, before: &BTreeMap<String, Value>) -> Result<Vec<String>> {
        let replaced = self.pods()?.into_iter().filter(|(name, pod)| {
            before
                .get(name)
                .is_some_and(|old| old["metadata"]["uid"] != pod["metadata"]["uid"])
        });
        Ok(replaced.map(|(name, _)| name).collect())
    }

    /// Checks that every workload still has its first pod template, and that no container restarted.
    pub fn assert_no_pod_was_replaced(&self) -> Result<()> {
        let columns = "--output=custom-columns=:.metadata.ownerReferences[0].name";
        let owners = self.run(&["get", "replicasets,controllerrevisions", columns])?;
        let owners = Vec::from_iter(owners.split_whitespace());
        let workloads = BTreeSet::from_iter(&owners);
        ensure!(
            owners.contains(&"argocd-server") && workloads.len() == owners.len(),
            "the workloads' revisions are {owners:?}"
        );
        for (name, pod) in self.pods()? {
            let containers = pod["status"]["containerStatuses"].as_array();
            let has_restarted = |container: &Value| container["restartCount"] != 0;
            ensure!(
                !containers.into_iter().flatten().any(has_restarted),
                "a container of {name} restarted"
            );
        }
        Ok(())
    }

    pub fn logs(&self) -> Result<String> {
        let mut logs = self.kubectl(&[
            "logs",
            "--selector=app.kubernetes.io/name",
            "--all-containers",
            "--prefix",
        ]);
        let output = logs.args(["--tail=-1", "--ignore-errors"]).output()?;
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }
}
