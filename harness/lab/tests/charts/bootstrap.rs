//! `bootstrapFor`: the annotations by which Argo CD tracks objects, and the guard against overwriting a live install.

use anyhow::Result;
use serde_json::json;

use crate::api_server;
use crate::render::*;

const TRACKING: &str = "argocd.argoproj.io/tracking-id";
const CONFIG_MAP: [&str; 3] = ["v1", "ConfigMap", "argocd-cm"];
const STATEFUL_SET: [&str; 3] = ["apps/v1", "StatefulSet", CONTROLLER];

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
    for object in [CONFIG_MAP, STATEFUL_SET] {
        let message = render_over("bootstrapFor: argocd", object, "argocd-controller")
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

/// Renders against a cluster that holds one object, with fields owned by `manager`.
fn render_over(values: &str, [api, kind, name]: [&str; 3], manager: &str) -> Result<Manifests> {
    let managers = json!([{"manager": "kubectl"}, {"manager": manager}]);
    let object = json!({"apiVersion": api, "kind": kind, "metadata": {"name": name, "managedFields": managers}});
    api_server::render_over("helm", "argocd", values, &[object])
}
