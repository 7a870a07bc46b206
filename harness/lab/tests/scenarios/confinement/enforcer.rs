//! Enforces the live NetworkPolicies, which the lab's network plugin does not.
//!
//! All traffic between pods is routed through their node, so packet filter rules there decide it.
//! The node's `iptables` writes them to nftables.

use std::fmt::Write;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use argocd_stack_lab::Cluster;
use serde_json::Value;

use super::network_policy::{Pod, Ports, open_ports};
use crate::support::command::Succeed;

const CHAIN: &str = "NETWORK-POLICIES";
/// A new pod's first packets may be dropped for this long. TCP sends them again.
const INTERVAL: Duration = Duration::from_secs(1);

/// Follows pods and policies until it is stopped or dropped, and then removes its rules.
pub struct Enforcer {
    filter: Filter,
    follower: Option<(Sender<()>, JoinHandle<Result<()>>)>,
}

impl Enforcer {
    /// Returns once the present policies are in force.
    pub fn start(cluster: &Cluster) -> Result<Self> {
        let mut nodes = cluster.kubectl();
        nodes.args([
            "get",
            "nodes",
            "--output=jsonpath={.items[*].metadata.name}",
        ]);
        let filter = Filter {
            nodes: nodes.succeed()?.split(' ').map(String::from).collect(),
            cluster: cluster.clone(),
        };
        let mut enforcer = Self {
            filter: filter.clone(),
            follower: None,
        };
        // A killed run may have left its rules.
        filter.remove().ok();
        let mut written = filter.wanted_rules()?;
        filter.write(&format!("{written}-I FORWARD -j {CHAIN}\n"))?;

        let (stop, stopped) = mpsc::channel();
        let follower = thread::spawn(move || {
            while stopped.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
                let wanted = filter.wanted_rules()?;
                if wanted != written {
                    filter.write(&wanted)?;
                    written = wanted;
                }
            }
            Ok(())
        });
        enforcer.follower = Some((stop, follower));
        Ok(enforcer)
    }

    /// Fails if the rules did not follow the cluster all along.
    pub fn stop(mut self) -> Result<()> {
        self.stop_following()
    }

    fn stop_following(&mut self) -> Result<()> {
        let Some((stop, follower)) = self.follower.take() else {
            return Ok(());
        };
        drop(stop);
        let ended = follower.join();
        ended.map_err(|_| anyhow!("the enforcer panicked"))?
    }
}

impl Drop for Enforcer {
    fn drop(&mut self) {
        let outcomes = [self.stop_following(), self.filter.remove()];
        for error in outcomes.into_iter().filter_map(Result::err) {
            eprintln!("enforcing NetworkPolicies: {error:#}");
        }
    }
}

#[derive(Clone)]
struct Filter {
    cluster: Cluster,
    nodes: Vec<String>,
}

impl Filter {
    fn wanted_rules(&self) -> Result<String> {
        let mut get = self.cluster.kubectl();
        get.args([
            "get",
            "pods,networkpolicies",
            "--all-namespaces",
            "--output=json",
        ]);
        let list: Value = serde_json::from_str(&get.succeed()?)?;
        let objects = list["items"].as_array().context("a list")?;
        let (policies, pods): (Vec<_>, Vec<_>) = objects
            .iter()
            .partition(|object| object["kind"] == "NetworkPolicy");
        let pods: Vec<_> = pods.into_iter().filter_map(with_address).collect();

        // Declaring the chain empties it, and the whole text takes effect at once.
        let mut rules = format!(":{CHAIN} - [0:0]\n");
        writeln!(
            rules,
            "-A {CHAIN} -m conntrack --ctstate ESTABLISHED,RELATED -j RETURN"
        )?;
        for &(address, target) in &pods {
            let Ports::Only(public) = open_ports(&policies, None, target)? else {
                continue;
            };
            let start = format!("-A {CHAIN} -d {address}");
            allow(&mut rules, &start, Ports::Only(public))?;
            for &(from, source) in &pods {
                let ports = open_ports(&policies, Some(source), target)?;
                allow(&mut rules, &format!("{start} -s {from}"), ports)?;
            }
            writeln!(rules, "{start} -j DROP")?;
        }
        Ok(rules)
    }

    /// The rules go in the table `mangle`, which sees a packet before kube-proxy's filter can accept it.
    fn write(&self, rules: &str) -> Result<()> {
        for node in &self.nodes {
            let mut docker = self.cluster.command("docker");
            docker
                .args([
                    "exec",
                    "--interactive",
                    node,
                    "iptables-restore",
                    "--noflush",
                ])
                .input(&format!("*mangle\n{rules}COMMIT\n"))?
                .succeed()?;
        }
        Ok(())
    }

    fn remove(&self) -> Result<()> {
        self.write(&format!("-D FORWARD -j {CHAIN}\n-F {CHAIN}\n-X {CHAIN}\n"))
    }
}

/// A pod that has an address of its own. One that has ended has given it back.
fn with_address(object: &Value) -> Option<(&str, Pod<'_>)> {
    let status = &object["status"];
    let has_ended = status["phase"] == "Succeeded" || status["phase"] == "Failed";
    if has_ended || object["spec"]["hostNetwork"] == true {
        return None;
    }
    let namespace = object["metadata"]["namespace"].as_str()?;
    Some((status["podIP"].as_str()?, Pod { namespace, object }))
}

fn allow(rules: &mut String, start: &str, ports: Ports) -> std::fmt::Result {
    match ports {
        Ports::All => writeln!(rules, "{start} -j RETURN"),
        Ports::Only(ports) => ports
            .iter()
            .try_for_each(|port| writeln!(rules, "{start} -p tcp --dport {port} -j RETURN")),
    }
}
