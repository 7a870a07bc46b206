//! A stand-in for Kubernetes' API on loopback, for templates that call `lookup`.

use std::collections::BTreeSet;
use std::process::Command;
use std::sync::Arc;
use std::{fs, thread};

use anyhow::Result;
use argocd_stack_lab::Tools;
use serde_json::{Value, json};
use tiny_http::{Header, Response, Server};

use crate::render::{Manifests, template_chart, text};

/// The flags with which `helm template` asks the cluster.
pub const LOOK_UP: [&str; 2] = ["--dry-run=server", "--disable-openapi-validation"];
const CRD: &str = "CustomResourceDefinition";
const RBAC: &str = "rbac.authorization.k8s.io/v1";
/// Helm fails to look up a kind that the server does not list.
const KINDS: &[(&str, &str)] = &[
    ("apiextensions.k8s.io/v1", CRD),
    ("networking.k8s.io/v1", "NetworkPolicy"),
    ("v1", "ConfigMap"),
    ("v1", "Event"),
    ("v1", "Pod"),
    ("v1", "Service"),
    ("v1", "ServiceAccount"),
    ("apps/v1", "Deployment"),
    ("apps/v1", "StatefulSet"),
    ("argoproj.io/v1alpha1", "Application"),
    ("batch/v1", "Job"),
    (RBAC, "ClusterRole"),
    (RBAC, "ClusterRoleBinding"),
    (RBAC, "Role"),
    (RBAC, "RoleBinding"),
];

/// Renders a chart with the program `helm`, against a cluster that holds only these objects.
/// They are in the namespace `gitops`.
pub fn render_over(helm: &str, chart: &str, values: &str, objects: &[Value]) -> Result<Manifests> {
    with_cluster(helm, objects, |helm| {
        template_chart(helm, chart, values, &LOOK_UP)
    })
}

/// Gives `render` the program `helm`, pointed at a cluster that holds only these objects.
pub fn with_cluster<T>(
    helm: &str,
    objects: &[Value],
    render: impl FnOnce(&mut Command) -> Result<T>,
) -> Result<T> {
    let server = Arc::new(Server::http("127.0.0.1:0").map_err(anyhow::Error::from_boxed)?);
    let home = tempfile::tempdir()?;
    let kubeconfig = home.path().join("kubeconfig");
    let config = json!({
        "current-context": "test",
        "contexts": [{"name": "test", "context": {"cluster": "test"}}],
        "clusters": [{"name": "test", "cluster": {"server": format!("http://{}", server.server_addr())}}],
    });
    fs::write(&kubeconfig, config.to_string())?;
    let mut helm = Tools::install()?.command(helm);
    helm.env("KUBECONFIG", kubeconfig);
    helm.env("KUBECACHEDIR", home.path());

    let (serving, objects) = (server.clone(), objects.to_vec());
    thread::spawn(move || serve(&serving, &objects));
    let rendered = render(&mut helm);
    server.unblock();
    rendered
}

fn serve(server: &Server, objects: &[Value]) {
    let json = Header::from_bytes("Content-Type", "application/json").expect("a valid header");
    for request in server.incoming_requests() {
        let path = request.url().split('?').next().unwrap_or_default();
        let held = objects.iter().find(|object| path == object_path(object));
        let response = match held.cloned().or_else(|| discovery(path)) {
            Some(body) => Response::from_string(body.to_string()).with_header(json.clone()),
            None => Response::from_string("").with_status_code(404),
        };
        // If Helm has hung up, its own result says why.
        let _ = request.respond(response);
    }
}

/// The answer to a question about the server itself.
fn discovery(path: &str) -> Option<Value> {
    let group = |api: &str| {
        let (name, version) = api.split_once('/')?;
        Some(json!({"name": name, "versions": [{"groupVersion": api, "version": version}]}))
    };
    let resource = |(_, kind): &(&str, &str)| json!({"name": plural(kind), "kind": kind, "namespaced": is_namespaced(kind)});
    let apis = BTreeSet::from_iter(KINDS.iter().map(|(api, _)| *api));
    Some(match path {
        "/version" => json!({"major": "1", "minor": "34", "gitVersion": "v1.34.3"}),
        "/api" => json!({"versions": ["v1"]}),
        "/apis" => json!({"groups": Value::from_iter(apis.into_iter().filter_map(group))}),
        _ => {
            let api = apis.into_iter().find(|api| path == api_path(api))?;
            let resources = KINDS.iter().filter(|kind| kind.0 == api).map(resource);
            json!({"kind": "APIResourceList", "groupVersion": api, "resources": Value::from_iter(resources)})
        }
    })
}

fn object_path(object: &Value) -> String {
    let api = api_path(text(&object["apiVersion"]));
    let (kind, name) = (text(&object["kind"]), text(&object["metadata"]["name"]));
    match is_namespaced(kind) {
        true => format!("{api}/namespaces/gitops/{}/{name}", plural(kind)),
        false => format!("{api}/{}/{name}", plural(kind)),
    }
}

fn is_namespaced(kind: &str) -> bool {
    !kind.starts_with("Cluster") && kind != CRD
}

fn api_path(api: &str) -> String {
    match api {
        "v1" => "/api/v1".into(),
        _ => format!("/apis/{api}"),
    }
}

fn plural(kind: &str) -> String {
    kind.to_lowercase() + "s"
}
