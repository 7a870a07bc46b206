//! The Services and Ingresses that lead to the server.

use anyhow::Result;
use serde_json::{Value, json};

use crate::render::*;

fn backend(ingress: &Value, rule: usize, path: usize) -> &Value {
    &ingress["spec"]["rules"][rule]["http"]["paths"][path]["backend"]["service"]
}

#[test]
fn a_generic_ingress_serves_every_host_over_tls() -> Result<()> {
    let chart = render(
        "
        global: {domain: cd.example.org}
        configs: {params: {server.insecure: true}}
        server:
          ingress:
            enabled: true
            ingressClassName: nginx
            annotations: {redirect: true}
            tls: true
            extraHosts: [{name: 'eu.{{ .Values.global.domain }}', path: /eu}]
            extraTls: [{secretName: other}]",
    )?;
    let ingress = chart.get("Ingress", SERVER);
    assert_eq!(
        ingress["metadata"]["annotations"],
        json!({"redirect": "true"})
    );
    assert_eq!(ingress["spec"]["ingressClassName"], "nginx");
    assert_eq!(
        ingress["spec"]["tls"],
        yaml(
            "[{hosts: [cd.example.org, eu.cd.example.org], secretName: argocd-server-tls}, {secretName: other}]"
        )
    );
    assert_eq!(
        ingress["spec"]["rules"][1]["http"]["paths"][0]["path"],
        "/eu"
    );
    assert_eq!(
        backend(ingress, 1, 0),
        &json!({"name": SERVER, "port": {"number": 80}})
    );
    Ok(())
}

#[test]
fn aws_sends_grpc_to_a_service_of_its_own() -> Result<()> {
    let chart = render(
        "server: {ingress: {enabled: true, controller: aws, aws: {serviceType: ClusterIP}}}",
    )?;
    let ingress = chart.get("Ingress", SERVER);
    assert_eq!(
        backend(ingress, 0, 0),
        &json!({"name": "argocd-server-grpc", "port": {"number": 443}})
    );
    assert_eq!(backend(ingress, 0, 1)["name"], SERVER);
    let condition = &ingress["metadata"]["annotations"]["alb.ingress.kubernetes.io/conditions.argocd-server-grpc"];
    assert_eq!(
        yaml(text(condition))[0]["httpHeaderConfig"]["values"],
        json!(["application/grpc"])
    );
    let service = chart.get("Service", "argocd-server-grpc");
    assert_eq!(service["spec"]["type"], "ClusterIP");
    assert_eq!(
        service["spec"]["selector"],
        chart.get("Service", SERVER)["spec"]["selector"]
    );
    Ok(())
}

#[test]
fn gke_gets_its_own_objects_and_annotations() -> Result<()> {
    let chart = render(
        "server: {ingress: {enabled: true, controller: gke, hostname: cd.example.org, ingressClassName: gce, gke: {frontendConfig: {sslPolicy: modern}}}}",
    )?;
    let ingress = chart.get("Ingress", SERVER);
    let annotations = json!({
        "kubernetes.io/ingress.class": "gce",
        "networking.gke.io/managed-certificates": SERVER,
        "networking.gke.io/v1beta1.FrontendConfig": SERVER,
    });
    assert_eq!(ingress["metadata"]["annotations"], annotations);
    assert_eq!(ingress["spec"].get("ingressClassName"), None);
    assert_eq!(
        chart.get("ManagedCertificate", SERVER)["spec"]["domains"],
        json!(["cd.example.org"])
    );
    assert_eq!(
        chart.get("FrontendConfig", SERVER)["spec"]["sslPolicy"],
        "modern"
    );
    assert_eq!(chart.find("BackendConfig", SERVER), None);
    Ok(())
}

#[test]
fn node_ports_are_set_only_on_a_node_port_service() -> Result<()> {
    for (kind, expected) in [
        ("NodePort", json!(31000)),
        ("LoadBalancer", Value::Null),
        ("ClusterIP", Value::Null),
    ] {
        let chart = render(&format!(
            "server: {{service: {{type: {kind}, nodePortHttp: 31000}}}}"
        ))?;
        let service = &chart.get("Service", SERVER)["spec"];
        assert_eq!(service["type"], kind);
        assert_eq!(named(&service["ports"], "http")["nodePort"], expected);
    }
    Ok(())
}

/// This is the form in which `modules/settings` passes on the braces of its inputs.
#[test]
fn escaped_braces_stay_text() -> Result<()> {
    let chart = render(
        r#"server: {ingress: {enabled: true, annotations: {a: "{{`{{`}} b }}", c: "d\t{{`{{`}}{ 'e' }}\n"}}}"#,
    )?;
    assert_eq!(
        chart.get("Ingress", SERVER)["metadata"]["annotations"],
        json!({"a": "{{ b }}", "c": "d\t{{{ 'e' }}\n"})
    );
    Ok(())
}
