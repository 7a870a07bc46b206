//! What NetworkPolicies admit, by Kubernetes' rules. It refuses a policy that uses more than it knows.

use std::collections::BTreeSet;

use anyhow::{Result, bail, ensure};
use serde_json::{Value, json};

/// A pod, or a workload's template of one.
#[derive(Clone, Copy)]
pub struct Pod<'a> {
    pub namespace: &'a str,
    pub object: &'a Value,
}

pub enum Ports {
    All,
    Only(BTreeSet<u64>),
}

/// The TCP ports of `target` that admit `source`. No source means an address outside the cluster.
pub fn open_ports(policies: &[&Value], source: Option<Pod>, target: Pod) -> Result<Ports> {
    let mut isolated = false;
    let mut open = BTreeSet::new();
    for policy in policies {
        let spec = &policy["spec"];
        let namespace = policy["metadata"]["namespace"].as_str();
        if namespace.is_some_and(|namespace| namespace != target.namespace)
            || !selects(&spec["podSelector"], target.labels())?
        {
            continue;
        }
        ensure!(
            spec["policyTypes"] == json!(["Ingress"]),
            "only ingress is supported: {spec}"
        );
        isolated = true;
        for rule in items(&spec["ingress"]) {
            if !admits(items(&rule["from"]), source, target.namespace)? {
                continue;
            }
            if items(&rule["ports"]).is_empty() {
                return Ok(Ports::All);
            }
            for port in items(&rule["ports"]) {
                open.extend(target.port_number(port)?);
            }
        }
    }
    Ok(if isolated {
        Ports::Only(open)
    } else {
        Ports::All
    })
}

fn admits(peers: &[Value], source: Option<Pod>, own_namespace: &str) -> Result<bool> {
    let mut admitted = peers.is_empty();
    for peer in peers {
        if let Some(block) = peer["ipBlock"]["cidr"].as_str() {
            // Neither a pod nor a client outside the cluster has a link-local address.
            ensure!(block.starts_with("169.254."), "{block} is not supported");
        } else if let Some(source) = source {
            let namespace_labels = json!({ "kubernetes.io/metadata.name": source.namespace });
            let in_namespace = match &peer["namespaceSelector"] {
                Value::Null => source.namespace == own_namespace,
                selector => selects(selector, &namespace_labels)?,
            };
            admitted |= in_namespace && selects(&peer["podSelector"], source.labels())?;
        }
    }
    Ok(admitted)
}

fn selects(selector: &Value, labels: &Value) -> Result<bool> {
    ensure!(
        selector["matchExpressions"].is_null(),
        "only matchLabels is supported: {selector}"
    );
    let mut wanted = selector["matchLabels"].as_object().into_iter().flatten();
    Ok(wanted.all(|(key, value)| labels[key] == *value))
}

impl Pod<'_> {
    fn labels(&self) -> &Value {
        &self.object["metadata"]["labels"]
    }

    /// A name that none of the pod's containers has matches nothing.
    fn port_number(&self, port: &Value) -> Result<Option<u64>> {
        let is_one_tcp_port =
            port["endPort"].is_null() && port["protocol"].as_str().unwrap_or("TCP") == "TCP";
        match &port["port"] {
            Value::Number(number) if is_one_tcp_port => Ok(number.as_u64()),
            name @ Value::String(_) if is_one_tcp_port => {
                let containers = items(&self.object["spec"]["containers"]).iter();
                let mut declared = containers.flat_map(|container| items(&container["ports"]));
                let found = declared.find(|declared| declared["name"] == *name);
                Ok(found.and_then(|declared| declared["containerPort"].as_u64()))
            }
            _ => bail!("only single TCP ports are supported: {port}"),
        }
    }
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}
