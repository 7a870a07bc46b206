//! A cluster that enforces NetworkPolicies and, like OpenShift, admits only a user id of its own choice.

mod enforcer;
#[path = "../../shared/network_policy.rs"]
mod network_policy;

use anyhow::{Result, ensure};
use argocd_stack_lab::Cluster;
use serde_json::{Value, json};

use crate::support::command::{Succeed, eventually};
use crate::support::inputs::Inputs;
use crate::support::stack::{Stack, text};
use enforcer::Enforcer;

/// No image has a user with this id.
const UID: u64 = 1_000_680_000;
const TENANT: &str = "confinement-tenant";

/// Each is a pod's name label and one of its ports.
const SHARED: [(&str, u16); 7] = [
    ("argocd-server", 8080),
    ("argocd-server", 8083),
    ("argocd-application-controller", 8082),
    ("argocd-applicationset-controller", 7000),
    ("argocd-applicationset-controller", 8080),
    ("argocd-notifications-controller", 9001),
    ("argocd-repo-server", 8084),
];
const PRIVATE: [(&str, u16); 3] = [
    ("argocd-repo-server", 8081),
    ("argocd-redis", 6379),
    ("argocd-chart-server", 9418),
];

pub async fn the_stack_works_under_network_policies_and_an_arbitrary_uid(
    stack: &mut Stack,
) -> Result<()> {
    stack.destroy()?;
    let _admission = admit_only_the_uid(stack).await?;
    let enforcer = Enforcer::start(&stack.cluster)?;
    // OpenShift would write these ids into every pod itself.
    let assigned =
        json!({ "securityContext": { "runAsUser": UID, "runAsGroup": 0, "fsGroup": UID } });
    let values = json!({ "openshift": { "enabled": true }, "global": assigned, "redis": assigned });
    let inputs = Inputs::default().bootstrap_values(values.clone());
    stack.apply(&inputs.values(values))?;
    stack.self_sync().await?;
    // The server reads the resource tree from Redis, and the manifests from the repo server.
    let tree = stack.argocd(&["app", "resources", "argocd", "--output=tree"])?;
    assert!(tree.contains("ReplicaSet"), "{tree}");
    let manifests = stack.argocd(&["app", "manifests", "argocd", "--source=git"])?;
    assert!(manifests.contains("kind: NetworkPolicy"));
    enforcer.stop()?;

    let _tenant = start_tenant(stack)?;
    let everything = [&SHARED[..], &PRIVATE].concat();
    // The official node image has a network plugin that enforces policies itself.
    if stack.cluster.image_mirror().is_some() {
        assert_eq!(reached_by_tenant(stack, &everything)?, everything);
    }
    let enforcer = Enforcer::start(&stack.cluster)?;
    assert_eq!(reached_by_tenant(stack, &everything)?, SHARED);

    stack.kube.apply(&own_policy())?;
    eventually("the user's own policy admits the tenant", async || {
        let reached = reached_by_tenant(stack, &PRIVATE)?;
        ensure!(reached == PRIVATE[..1], "it reaches {reached:?}");
        Ok(())
    })
    .await?;

    stack.destroy()?;
    enforcer.stop()
}

/// Objects that are deleted when the scenario ends, however it does.
struct Temporary(Cluster, Value);

impl Temporary {
    fn create(stack: &Stack, objects: Value) -> Result<Self> {
        let list = json!({ "apiVersion": "v1", "kind": "List", "items": objects });
        let temporary = Self(stack.cluster.clone(), list);
        temporary.kubectl(&["apply"])?;
        Ok(temporary)
    }

    fn kubectl(&self, arguments: &[&str]) -> Result<String> {
        let mut kubectl = self.0.kubectl();
        kubectl.args(arguments).arg("--filename=-");
        kubectl.input(&self.1.to_string())?.succeed()
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        if let Err(error) = self.kubectl(&["delete", "--ignore-not-found", "--wait=false"]) {
            eprintln!("cleaning up: {error:#}");
        }
    }
}

/// Has the API server refuse every pod of Argo CD's namespace that would run as another user.
/// That covers the short-lived pods of the wait and the teardown too.
async fn admit_only_the_uid(stack: &Stack) -> Result<Temporary> {
    let name = "confinement-assigned-uid";
    let expression = format!(
        "object.spec.?securityContext.?runAsUser.orValue(0) == {UID} && \
         (object.spec.containers + object.spec.?initContainers.orValue([]))\
         .all(container, container.?securityContext.?runAsUser.orValue({UID}) == {UID})"
    );
    let pods = json!({ "apiGroups": [""], "apiVersions": ["v1"], "resources": ["pods"], "operations": ["CREATE"] });
    let admission = Temporary::create(
        stack,
        json!([
            {
                "apiVersion": "admissionregistration.k8s.io/v1",
                "kind": "ValidatingAdmissionPolicy",
                "metadata": { "name": name },
                "spec": {
                    "matchConstraints": { "resourceRules": [pods] },
                    "matchConditions": [{
                        "name": "argocd-and-the-probe",
                        "expression": "request.namespace == 'argocd' || request.name == 'uid-probe'",
                    }],
                    "validations": [{ "expression": expression, "message": "not the assigned uid" }],
                },
            },
            {
                "apiVersion": "admissionregistration.k8s.io/v1",
                "kind": "ValidatingAdmissionPolicyBinding",
                "metadata": { "name": name },
                "spec": { "policyName": name, "validationActions": ["Deny"] },
            },
        ]),
    )?;
    eventually("a pod with another uid is refused", async || {
        let mut run = stack.cluster.kubectl();
        run.args(["run", "uid-probe", "--image=none", "--dry-run=server"]);
        let outcome = format!("{:?}", run.succeed());
        ensure!(outcome.contains("not the assigned uid"), "{outcome}");
        Ok(())
    })
    .await?;
    Ok(admission)
}

/// A pod in another namespace. It has the server's labels, which must gain it nothing.
fn start_tenant(stack: &Stack) -> Result<Temporary> {
    let server = &stack.kube.pods()?["argocd-server"];
    let image = &server["spec"]["containers"][0]["image"];
    let tenant = Temporary::create(
        stack,
        json!([
            { "apiVersion": "v1", "kind": "Namespace", "metadata": { "name": TENANT } },
            { "apiVersion": "v1", "kind": "ServiceAccount", "metadata": { "name": "client", "namespace": TENANT } },
            {
                "apiVersion": "v1",
                "kind": "Pod",
                "metadata": { "name": "client", "namespace": TENANT, "labels": server["metadata"]["labels"] },
                "spec": {
                    "serviceAccountName": "client",
                    "terminationGracePeriodSeconds": 0,
                    "containers": [{ "name": "client", "image": image, "args": ["sleep", "infinity"] }],
                },
            },
        ]),
    )?;
    let mut wait = stack.cluster.kubectl();
    wait.args(["--namespace", TENANT, "wait", "pod/client"])
        .args(["--for=condition=Ready", "--timeout=2m"])
        .succeed()?;
    Ok(tenant)
}

/// Those of the targets to which the tenant's pod can open a connection.
fn reached_by_tenant<'a>(stack: &Stack, targets: &[(&'a str, u16)]) -> Result<Vec<(&'a str, u16)>> {
    let pods = stack.kube.pods()?;
    let mut endpoints = Vec::new();
    for (name, port) in targets {
        endpoints.push(format!("{}/{port}", text(&pods[*name]["status"]["podIP"])?));
    }
    let script = r#"for endpoint; do timeout 4 bash -c ': >"/dev/tcp/$0" && echo "$0"' "$endpoint" & done; wait"#;
    let mut exec = stack.cluster.kubectl();
    exec.args(["--namespace", TENANT, "exec", "client", "--"])
        .args(["bash", "-c", script, "connect"]);
    let printed = exec.args(&endpoints).succeed()?;
    let reached = targets.iter().zip(&endpoints);
    Ok(reached
        .filter(|(_, endpoint)| printed.lines().any(|line| line == *endpoint))
        .map(|(target, _)| *target)
        .collect())
}

/// What docs/security.md tells users to add for their own traffic.
fn own_policy() -> Value {
    json!({
        "apiVersion": "networking.k8s.io/v1",
        "kind": "NetworkPolicy",
        "metadata": { "name": "tenant-to-repo-server" },
        "spec": {
            "podSelector": { "matchLabels": { "app.kubernetes.io/name": "argocd-repo-server" } },
            "ingress": [{
                "from": [{ "namespaceSelector": { "matchLabels": { "kubernetes.io/metadata.name": TENANT } } }],
                "ports": [{ "port": 8081 }],
            }],
        },
    })
}
