//! The Gateway API's objects.

use anyhow::Result;
use serde_json::json;

use crate::render::*;

#[test]
fn routes_lead_to_their_services_with_every_default_written_out() -> Result<()> {
    let chart = render(
        "
        configs: {params: {server.insecure: true}}
        server:
          httproute:
            enabled: true
            parentRefs: &parents [{name: public}]
            hostnames: [cd.example.org]
            rules: [{timeouts: {request: 1m}, matches: [{headers: [{name: a, value: b}]}]}]
          grpcroute: {enabled: true, parentRefs: *parents, annotations: {a: 1}}
        applicationSet:
          httproute: {enabled: true, parentRefs: *parents}",
    )?;
    let backends = |name, port| json!([{"group": "", "kind": "Service", "name": name, "port": port, "weight": 1}]);

    assert_eq!(
        chart.get("HTTPRoute", SERVER)["spec"],
        json!({
            "parentRefs": [{"group": "gateway.networking.k8s.io", "kind": "Gateway", "name": "public"}],
            "hostnames": ["cd.example.org"],
            "rules": [{
                "backendRefs": backends(SERVER, 80),
                "timeouts": {"request": "1m"},
                "matches": yaml("[{path: {type: PathPrefix, value: /}, headers: [{type: Exact, name: a, value: b}]}]"),
            }],
        })
    );
    let grpc = chart.get("GRPCRoute", "argocd-server-grpc");
    assert_eq!(grpc["metadata"]["annotations"], json!({"a": "1"}));
    assert_eq!(
        grpc["spec"]["rules"],
        json!([{"backendRefs": backends(SERVER, 80)}])
    );
    let name = "argocd-applicationset-controller";
    let webhook = &chart.get("HTTPRoute", name)["spec"]["rules"][0];
    assert_eq!(webhook["backendRefs"], backends(name, 7000));
    assert_eq!(webhook["matches"][0]["path"]["value"], "/api/webhook");
    Ok(())
}

#[test]
fn a_server_with_tls_gets_its_port_policy_and_listeners() -> Result<()> {
    let chart = render(
        "
        server:
          httproute: {enabled: true, parentRefs: [{kind: ListenerSet, name: argocd-server}]}
          backendTLSPolicy: {enabled: true, validation: {hostname: cd.example.org}}
          listenerset: {enabled: true, parentRef: {name: public}, listeners: [{name: https}]}",
    )?;

    let route = &chart.get("HTTPRoute", SERVER)["spec"];
    assert_eq!(route["rules"][0]["backendRefs"][0]["port"], 443);
    assert_eq!(route["parentRefs"][0]["kind"], "ListenerSet");
    assert_eq!(
        chart.get("BackendTLSPolicy", SERVER)["spec"],
        yaml(
            "{targetRefs: [{group: '', kind: Service, name: argocd-server}], validation: {hostname: cd.example.org}}"
        )
    );
    assert_eq!(
        chart.get("ListenerSet", SERVER)["spec"],
        yaml("{parentRef: {name: public}, listeners: [{name: https}]}")
    );
    Ok(())
}

#[test]
fn a_route_needs_a_gateway() -> Result<()> {
    let error = refusal("server: {httproute: {enabled: true}}")?;
    assert!(
        error.contains("server.httproute needs parentRefs"),
        "{error}"
    );
    Ok(())
}
