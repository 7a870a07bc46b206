//! `bootstrapFor`: the tracking marks, and the guard against overwriting a live install.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::{fs, thread};

use anyhow::Result;
use argocd_stack_lab::Tools;
use serde_json::{Value, json};

use crate::render::*;

const TRACKING: &str = "argocd.argoproj.io/tracking-id";
const CONFIG_MAP: &str = "/api/v1/namespaces/gitops/configmaps/argocd-cm";
const STATEFUL_SET: &str =
    "/apis/apps/v1/namespaces/gitops/statefulsets/argocd-application-controller";

#[test]
fn only_a_first_server_with_no_ingress_leaves_sooner() -> Result<()> {
    for (values, seconds) in [
        ("", "3"),
        ("bootstrapFor: self", "1"),
        (
            "{bootstrapFor: self, server: {ingress: {enabled: true}}}",
            "3",
        ),
    ] {
        let chart = render(values)?;
        let hook = &chart.container(SERVER)["lifecycle"]["preStop"];
        assert_eq!(
            hook["exec"]["command"],
            json!(["sleep", seconds]),
            "{values}"
        );
    }
    Ok(())
}

#[test]
fn every_object_but_the_crds_is_marked_for_the_application() -> Result<()> {
    let values = "
        bootstrapFor: self
        extraObjects:
          - {apiVersion: argoproj.io/v1alpha1, kind: AppProject, metadata: {name: team, namespace: other, annotations: {own: kept}}}
          - '{apiVersion: v1, kind: List, items: [{apiVersion: v1, kind: Namespace, metadata: {name: team}}]}'";
    let chart = render_with(values, &[])?;
    for object in &chart.0 {
        let marked = object["metadata"]["annotations"][TRACKING].is_string();
        assert_eq!(
            marked,
            object["kind"] != "CustomResourceDefinition",
            "{}",
            object["metadata"]
        );
    }
    for (kind, name, id) in [
        ("ConfigMap", "argocd-cm", "self:/ConfigMap:gitops/argocd-cm"),
        (
            "Deployment",
            SERVER,
            "self:apps/Deployment:gitops/argocd-server",
        ),
        (
            "ClusterRole",
            SERVER,
            "self:rbac.authorization.k8s.io/ClusterRole:gitops/argocd-server",
        ),
        (
            "AppProject",
            "team",
            "self:argoproj.io/AppProject:other/team",
        ),
        ("Namespace", "team", "self:/Namespace:gitops/team"),
    ] {
        assert_eq!(
            chart.get(kind, name)["metadata"]["annotations"][TRACKING],
            id
        );
    }
    assert_eq!(
        chart.get("AppProject", "team")["metadata"]["annotations"]["own"],
        "kept"
    );

    let handed_over = render("")?;
    assert_eq!(
        handed_over.workload(SERVER)["metadata"].get("annotations"),
        None
    );
    // The server's pod is replaced in any case, for the checksum of its secrets.
    for (_, workload) in COMPONENTS.iter().filter(|component| component.1 != SERVER) {
        assert_eq!(
            handed_over.pod_template(workload),
            chart.pod_template(workload)
        );
    }
    Ok(())
}

#[test]
fn the_bootstrap_refuses_an_install_that_manages_itself() -> Result<()> {
    for path in [CONFIG_MAP, STATEFUL_SET] {
        let message = render_over("bootstrapFor: argocd", path, "argocd-controller")
            .expect_err("a refusal")
            .to_string();
        assert!(
            message.contains("already manages itself, and bootstrap values must not overwrite it"),
            "{message}"
        );
    }
    Ok(())
}

#[test]
fn the_guard_lets_a_retry_and_the_chart_alone_through() -> Result<()> {
    let retry = render_over(
        "bootstrapFor: argocd",
        CONFIG_MAP,
        "terraform-provider-helm",
    )?;
    let alone = render_over("", CONFIG_MAP, "argocd-controller")?;
    assert_eq!(retry.names("Deployment"), alone.names("Deployment"));
    Ok(())
}

/// Renders against a stand-in API server that holds one object, with fields owned by `manager`.
fn render_over(values: &str, path: &'static str, manager: &'static str) -> Result<Manifests> {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let kubeconfig = tempfile::NamedTempFile::new()?;
    let config = json!({
        "current-context": "test",
        "contexts": [{"name": "test", "context": {"cluster": "test"}}],
        "clusters": [{"name": "test", "cluster": {"server": format!("http://{}", listener.local_addr()?)}}],
    });
    fs::write(&kubeconfig, config.to_string())?;
    thread::spawn(move || {
        listener
            .incoming()
            .flatten()
            .try_for_each(|stream| answer(&stream, path, manager))
    });

    let cache = tempfile::tempdir()?;
    let mut helm = Tools::install()?.command("helm");
    helm.env("KUBECONFIG", kubeconfig.path())
        .env("KUBECACHEDIR", cache.path());
    template(&mut helm, values, &["--dry-run=server"])
}

fn answer(mut stream: &TcpStream, held: &str, manager: &str) -> Result<()> {
    let head: Vec<_> = BufReader::new(stream)
        .lines()
        .map_while(Result::ok)
        .take_while(|line| !line.is_empty())
        .collect();
    let resources = |version: &str, name: &str, kind: &str| json!({"kind": "APIResourceList", "groupVersion": version, "resources": [{"name": name, "kind": kind, "namespaced": true}]});
    let body = match head.first().and_then(|line| line.split([' ', '?']).nth(1)) {
        Some("/api/v1") => resources("v1", "configmaps", "ConfigMap"),
        Some("/apis/apps/v1") => resources("apps/v1", "statefulsets", "StatefulSet"),
        Some("/apis/rbac.authorization.k8s.io/v1") => resources(
            "rbac.authorization.k8s.io/v1",
            "clusterrolebindings",
            "ClusterRoleBinding",
        ),
        Some(path) if path == held => {
            json!({"apiVersion": "v1", "kind": "Object", "metadata": {"managedFields": [{"manager": "kubectl"}, {"manager": manager}]}})
        }
        _ => Value::Null,
    };
    let status = if body.is_null() {
        "404 Not Found"
    } else {
        "200 OK"
    };
    let body = if body.is_null() {
        String::new()
    } else {
        body.to_string()
    };
    let length = body.len();
    write!(
        stream,
        "HTTP/1.1 {status}\r\nContent-Type: application/json\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n{body}"
    )?;
    Ok(())
}
