//! Small stand-ins for the Gateway API's CRDs. They check nothing, but add the defaults that the real
//! ones add to a route, since those decide whether Argo CD sees a difference.

use anyhow::Result;
use serde_json::{Value, json};

use super::kubernetes::Kubernetes;

const GROUP: &str = "gateway.networking.k8s.io";
/// Traefik watches all of these, and does not start while one is missing.
const KINDS: [(&str, &str); 7] = [
    ("BackendTLSPolicy", "backendtlspolicies"),
    ("Gateway", "gateways"),
    ("GatewayClass", "gatewayclasses"),
    ("GRPCRoute", "grpcroutes"),
    ("HTTPRoute", "httproutes"),
    ("ReferenceGrant", "referencegrants"),
    ("TLSRoute", "tlsroutes"),
];

pub fn install(kube: &Kubernetes) -> Result<()> {
    let definitions = KINDS.map(|(kind, plural)| definition(kind, plural));
    kube.apply(&json!({ "apiVersion": "v1", "kind": "List", "items": definitions }))?;
    for_each_definition(kube, &["wait", "--for=condition=Established"])
}

pub fn remove(kube: &Kubernetes) -> Result<()> {
    for_each_definition(kube, &["delete", "--ignore-not-found"])
}

fn for_each_definition(kube: &Kubernetes, command: &[&str]) -> Result<()> {
    let names = KINDS.map(|(_, plural)| format!("crd/{plural}.{GROUP}"));
    kube.run(&[command, &names.each_ref().map(String::as_str)].concat())?;
    Ok(())
}

fn definition(kind: &str, plural: &str) -> Value {
    let object = |properties: Value| json!({ "type": "object", "x-kubernetes-preserve-unknown-fields": true, "properties": properties });
    let list = |properties| json!({ "type": "array", "items": object(properties) });
    let text = |default| json!({ "type": "string", "default": default });
    let spec = match kind {
        "HTTPRoute" => json!({
            "parentRefs": list(json!({ "group": text(GROUP), "kind": text("Gateway") })),
            "rules": list(json!({ "backendRefs": list(json!({
                "group": text(""),
                "kind": text("Service"),
                "weight": { "type": "integer", "default": 1 },
            })) })),
        }),
        _ => json!({}),
    };
    let version = |name, storage| {
        json!({
            "name": name,
            "served": true,
            "storage": storage,
            "subresources": { "status": {} },
            "schema": { "openAPIV3Schema": object(json!({ "spec": object(spec.clone()) })) },
        })
    };
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {
            "name": format!("{plural}.{GROUP}"),
            "annotations": { "api-approved.kubernetes.io": "unapproved, for tests" },
        },
        "spec": {
            "group": GROUP,
            "scope": if kind == "GatewayClass" { "Cluster" } else { "Namespaced" },
            "names": { "kind": kind, "plural": plural },
            "versions": [version("v1", true), version("v1beta1", false)],
        },
    })
}
