//! Who can connect to what, under the NetworkPolicies that the modules' values render.

#[path = "../shared/network_policy.rs"]
mod network_policy;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use crate::calls::{bootstrap, final_module};
use crate::rendered::{NAMESPACE, OFFICIAL, REPLICATED, name, official_chart, render};
use crate::sandbox::{Sandbox, TERRAFORM};
use network_policy::{Pod, Ports, open_ports};

const CONTROLLER: &str = "argocd-application-controller";
const APPLICATION_SET: &str = "argocd-applicationset-controller";
const NOTIFICATIONS: &str = "argocd-notifications-controller";
const REPO_SERVER: &str = "argocd-repo-server";
const SERVER: &str = "argocd-server";
const REDIS: &str = "argocd-redis";
const REDIS_GROUP: &str = "argocd-redis-ha-server";
const REDIS_PROXY: &str = "argocd-redis-ha-haproxy";

/// Istio's ambient mode carries all traffic through this port, so it leads to every other.
const TUNNEL: u64 = 15008;
/// No component declares this port, but a user's sidecar might.
const UNDECLARED: u64 = 4000;

const SWITCHED_OFF: &str =
    "helm_values = [{ argo-cd = { global = { networkPolicy = { create = false } } } }]";

struct Network(Vec<Value>);

impl Network {
    fn policies(&self) -> Vec<&Value> {
        let objects = self.0.iter();
        objects
            .filter(|object| object["kind"] == "NetworkPolicy")
            .collect()
    }

    fn pod(&self, workload: &str) -> Result<Pod<'_>> {
        let named = self.0.iter().filter(|object| name(object) == workload);
        let mut templates = named.map(|object| &object["spec"]["template"]);
        let object = templates.find(|template| template.is_object());
        Ok(Pod {
            namespace: NAMESPACE,
            object: object.with_context(|| format!("no workload {workload}"))?,
        })
    }

    fn admits(&self, source: Option<Pod>, target: &str, port: u64) -> Result<bool> {
        Ok(
            match open_ports(&self.policies(), source, self.pod(target)?)? {
                Ports::All => true,
                Ports::Only(ports) => ports.contains(&port),
            },
        )
    }

    /// The port admits these clients, directly and through the tunnel, and no stranger either way.
    fn assert_private(&self, target: &str, port: u64, clients: &[&str]) -> Result<()> {
        let neighbour = Pod {
            namespace: NAMESPACE,
            object: &Value::Null,
        };
        for port in [port, TUNNEL] {
            for client in clients {
                let pod = self.pod(client)?;
                let admitted = self.admits(Some(pod), target, port)?;
                assert!(admitted, "{target}:{port} refuses {client}");

                let impostor = Pod {
                    namespace: "tenant",
                    ..pod
                };
                for stranger in [Some(impostor), Some(neighbour), None] {
                    let admitted = self.admits(stranger, target, port)?;
                    assert!(!admitted, "{target}:{port} admits a stranger");
                }
            }
        }
        Ok(())
    }

    fn assert_confined(&self, replicated: bool) -> Result<()> {
        let callers = [CONTROLLER, APPLICATION_SET, NOTIFICATIONS, SERVER];
        self.assert_private(REPO_SERVER, 8081, &callers)?;
        let redis = if replicated { REDIS_PROXY } else { REDIS };
        self.assert_private(redis, 6379, &[CONTROLLER, REPO_SERVER, SERVER])?;

        let mut shared = vec![
            (CONTROLLER, 8082),
            (CONTROLLER, TUNNEL),
            (APPLICATION_SET, 8080),
            (APPLICATION_SET, TUNNEL),
            (NOTIFICATIONS, 9001),
            (NOTIFICATIONS, TUNNEL),
            (REPO_SERVER, 8084),
            (SERVER, 8083),
        ];
        if replicated {
            for port in [6379, 26379] {
                self.assert_private(REDIS_GROUP, port, &[REDIS_GROUP, REDIS_PROXY])?;
            }
            shared.push((REDIS_PROXY, 9101));
        }
        let tenant = Some(Pod {
            namespace: "tenant",
            object: &Value::Null,
        });
        for (target, port) in shared {
            let admitted = self.admits(tenant, target, port)?;
            assert!(admitted, "{target}:{port} refuses other namespaces");
        }
        for (target, port) in [(SERVER, 8080), (APPLICATION_SET, 7000)] {
            let admitted = self.admits(None, target, port)?;
            assert!(admitted, "{target}:{port} refuses a load balancer");
        }
        for target in [CONTROLLER, APPLICATION_SET, NOTIFICATIONS, REPO_SERVER] {
            let admitted = self.admits(tenant, target, UNDECLARED)?;
            assert!(!admitted, "no policy covers {target}");
        }
        Ok(())
    }
}

#[test]
fn only_argo_cd_reaches_the_repo_server_and_redis() -> Result<()> {
    let sandbox = Sandbox::new(TERRAFORM)?;
    let calls = [
        bootstrap("bootstrap", ""),
        final_module("single", ""),
        final_module("replicated", REPLICATED),
        final_module("off", &format!("{REPLICATED}\n{SWITCHED_OFF}")),
    ];
    sandbox.plan_text(&calls.concat())?.succeeds();
    let plan = sandbox.planned()?;
    let chart = sandbox.path("charts/argocd");
    let network = |values: &Value| render(&sandbox, &chart, values).map(Network);

    let first = &plan.resource("module.bootstrap.helm_release.bootstrap")?["values"];
    network(first)?.assert_confined(false)?;
    network(&json!([plan.output("single")]))?.assert_confined(false)?;
    network(&json!([plan.output("replicated")]))?.assert_confined(true)?;
    network(&json!([]))?.assert_confined(false)?;
    assert!(network(&json!([plan.output("off")]))?.policies().is_empty());
    Ok(())
}

/// Without the official chart's archive, the bundled chart's pods stand in, since they have the
/// same labels and ports. Its own policies are left out, so that only the module's are tested.
#[test]
fn the_official_chart_is_confined_as_well() -> Result<()> {
    let sandbox = Sandbox::new(TERRAFORM)?;
    let calls = [
        final_module("single", OFFICIAL),
        final_module("replicated", &format!("{OFFICIAL}\n{REPLICATED}")),
        final_module("off", &format!("{OFFICIAL}\n{REPLICATED}\n{SWITCHED_OFF}")),
    ];
    sandbox.plan_text(&calls.concat())?.succeeds();
    let plan = sandbox.planned()?;
    let network = |call: &str| {
        let values = plan.output(call);
        let mut objects = match official_chart() {
            Some(chart) => render(&sandbox, &chart, &json!([values])),
            None => {
                let documents = json!([values, "global: {networkPolicy: {create: false}}"]);
                render(&sandbox, &sandbox.path("charts/argocd"), &documents)
            }
        }?;
        let handover = plan.resource(&format!("module.{call}.helm_release.handover"))?;
        let chart = sandbox.path("charts/handover");
        objects.extend(render(&sandbox, &chart, &handover["values"])?);
        anyhow::Ok(Network(objects))
    };

    network("single")?.assert_confined(false)?;
    network("replicated")?.assert_confined(true)?;
    // A wrapper chart's own values can turn replicated Redis on, and its own extraObjects must stay.
    let policies = |call| anyhow::Ok(json!(network(call)?.policies()).to_string());
    assert!(policies("single")?.contains("argocd-stack-redis-ha"));
    assert!(
        !json!(plan.output("single"))
            .to_string()
            .contains("NetworkPolicy")
    );
    assert_eq!(policies("off")?, "[]");
    Ok(())
}
