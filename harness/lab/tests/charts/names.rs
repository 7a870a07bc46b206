//! The names and selectors that must equal the official chart's. Otherwise a switch between the two
//! charts fails or leaves objects behind.

use anyhow::Result;
use serde_json::json;

use crate::render::*;

#[test]
fn workloads_have_the_official_selectors_containers_and_ports() -> Result<()> {
    let chart = render("")?;
    for (workload, ports) in [
        (CONTROLLER, vec![("metrics", 8082)]),
        (SERVER, vec![("server", 8080), ("metrics", 8083)]),
        (REPO_SERVER, vec![("repo-server", 8081), ("metrics", 8084)]),
        (
            APPLICATION_SET,
            vec![("metrics", 8080), ("probe", 8081), ("webhook", 7000)],
        ),
        (NOTIFICATIONS, vec![("metrics", 9001)]),
        (REDIS, vec![("redis", 6379)]),
    ] {
        let (selector, account) = if workload == REDIS {
            (json!({"app.kubernetes.io/name": workload}), "default")
        } else {
            (
                json!({"app.kubernetes.io/name": workload, "app.kubernetes.io/instance": "argocd"}),
                workload,
            )
        };
        assert_eq!(
            chart.workload(workload)["spec"]["selector"]["matchLabels"],
            selector
        );
        assert_eq!(chart.pod(workload)["serviceAccountName"], account);
        let container = chart.container(workload);
        assert_eq!(container["name"], workload.trim_start_matches("argocd-"));
        for (name, port) in ports {
            assert_eq!(
                named(&container["ports"], name)["containerPort"],
                port,
                "{workload}"
            );
        }
    }
    assert_eq!(
        chart.get("StatefulSet", CONTROLLER)["spec"]["serviceName"],
        CONTROLLER
    );
    assert_eq!(
        chart.names("Service"),
        [APPLICATION_SET, REDIS, REPO_SERVER, SERVER].into()
    );
    Ok(())
}

#[test]
fn argocd_can_see_every_config_map() -> Result<()> {
    let chart = render("")?;
    for name in [
        "cm",
        "cmd-params-cm",
        "rbac-cm",
        "gpg-keys-cm",
        "tls-certs-cm",
        "ssh-known-hosts-cm",
        "notifications-cm",
    ] {
        let metadata = &chart.get("ConfigMap", &format!("argocd-{name}"))["metadata"];
        assert_eq!(metadata["labels"]["app.kubernetes.io/part-of"], "argocd");
        assert_eq!(metadata["namespace"], "gitops");
    }
    Ok(())
}

#[test]
fn a_name_override_reaches_the_addresses_but_not_the_fixed_names() -> Result<()> {
    let chart = render("fullnameOverride: cd")?;
    assert_eq!(
        chart.data("argocd-cmd-params-cm")["repo.server"],
        "cd-repo-server:8081"
    );
    assert_eq!(
        chart.data("argocd-cmd-params-cm")["redis.server"],
        "cd-redis:6379"
    );
    assert_eq!(chart.pod("cd-server")["serviceAccountName"], SERVER);
    assert_eq!(
        chart.get("RoleBinding", "cd-server")["subjects"][0]["name"],
        SERVER
    );
    Ok(())
}

#[test]
fn a_pod_label_cannot_detach_pods_from_their_selector() -> Result<()> {
    let chart = render("global: {podLabels: {app.kubernetes.io/name: mine}}")?;
    assert_eq!(
        chart.pod_template(SERVER)["metadata"]["labels"]["app.kubernetes.io/name"],
        SERVER
    );
    Ok(())
}

#[test]
fn templated_values_can_call_the_official_helpers() -> Result<()> {
    let chart = render(
        r#"
global: {additionalLabels: {team: ops}}
repoServer: {serviceAccount: {name: renderer}}
extraObjects:
  - |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: {{ include "argo-cd.controller.fullname" . }}
      labels: {{- include "argo-cd.labels" (dict "context" . "name" "extra") | nindent 4 }}
    data:
      account: {{ include "argo-cd.repoServer.serviceAccountName" . }}
      {{- include "argo-cd.selectorLabels" (dict "context" . "component" "cache") | nindent 2 }}
"#,
    )?;
    let object = chart.get("ConfigMap", "argocd-application-controller");
    let labels = &object["metadata"]["labels"];
    assert_eq!(labels["app.kubernetes.io/name"], "argocd-extra");
    assert_eq!(labels["app.kubernetes.io/part-of"], "argocd");
    assert_eq!(labels["team"], "ops");
    assert_eq!(
        object["data"],
        json!({
            "account": "renderer",
            "app.kubernetes.io/component": "cache",
            "app.kubernetes.io/instance": "argocd",
        })
    );
    Ok(())
}
