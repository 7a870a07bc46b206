//! The ConfigMaps, the Secrets and the user's own objects.

use anyhow::Result;
use serde_json::json;

use crate::render::*;

#[test]
fn given_settings_win_over_derived_ones_and_empty_ones_go() -> Result<()> {
    let chart = render(
        "
        global: {domain: cd.example.org, logging: {level: warn}}
        configs:
          cm: {admin.enabled: false, timeout.reconciliation: '', resource.exclusions: null}
          params: {server.log.level: debug}
          rbac: {policy.team.csv: 'g, team, role:admin'}",
    )?;
    let cm = chart.data("argocd-cm");
    assert_eq!(
        [&cm["url"], &cm["admin.enabled"]],
        ["https://cd.example.org", "false"]
    );
    for key in [
        "timeout.reconciliation",
        "resource.exclusions",
        "create",
        "annotations",
    ] {
        assert_eq!(cm.get(key), None, "{key}");
    }
    let params = chart.data("argocd-cmd-params-cm");
    assert_eq!(
        [&params["server.log.level"], &params["controller.log.level"]],
        ["debug", "warn"]
    );
    assert_eq!(
        chart.env(SERVER, "ARGOCD_SERVER_LOG_LEVEL")["valueFrom"]["configMapKeyRef"]["key"],
        "server.log.level"
    );
    assert_eq!(
        chart.data("argocd-rbac-cm")["policy.team.csv"],
        "g, team, role:admin"
    );
    Ok(())
}

#[test]
fn a_config_map_can_be_left_to_the_user() -> Result<()> {
    let chart = render("configs: {cm: {create: false}, rbac: {create: false}}")?;
    assert_eq!(chart.find("ConfigMap", "argocd-cm"), None);
    assert_eq!(chart.find("ConfigMap", "argocd-rbac-cm"), None);
    Ok(())
}

#[test]
fn trust_and_plugins_get_their_config_maps() -> Result<()> {
    let chart = render(
        "
        configs:
          ssh: {knownHosts: one, extraHosts: two}
          tls: {certificates: {git.example.org: pem}}
          gpg: {keys: {'0123': key}}
          cmp: {create: true, plugins: {cat: {generate: {command: [cat]}}}}",
    )?;
    assert_eq!(
        chart.data("argocd-ssh-known-hosts-cm")["ssh_known_hosts"],
        "one\ntwo\n"
    );
    assert_eq!(
        chart.data("argocd-tls-certs-cm"),
        &json!({"git.example.org": "pem"})
    );
    assert_eq!(chart.data("argocd-gpg-keys-cm"), &json!({"0123": "key"}));
    let plugin = yaml(text(&chart.data("argocd-cmp-cm")["cat.yaml"]));
    assert_eq!(
        [&plugin["kind"], &plugin["metadata"]["name"]],
        ["ConfigManagementPlugin", "cat"]
    );
    assert_eq!(plugin["spec"]["generate"]["command"], json!(["cat"]));
    Ok(())
}

#[test]
fn notification_templates_keep_their_placeholders() -> Result<()> {
    let chart = render(
        "notifications: {context: {region: eu}, templates: {template.up: '{{.app.metadata.name}}'}, subscriptions: [{recipients: [ops]}]}",
    )?;
    let data = chart.data("argocd-notifications-cm");
    assert_eq!(data["template.up"], "{{.app.metadata.name}}");
    assert_eq!(
        yaml(text(&data["context"])),
        json!({"argocdUrl": "https://argocd.example.com", "region": "eu"})
    );
    assert_eq!(
        yaml(text(&data["subscriptions"])),
        json!([{"recipients": ["ops"]}])
    );
    Ok(())
}

#[test]
fn used_alone_the_chart_renders_the_secrets() -> Result<()> {
    let chart = render(
        "
        configs:
          secret: {githubSecret: a, extra: {own: b}}
          repositories: {charts: {enableOCI: true}}
          credentialTemplates: {app: {githubAppID: 1000000}}
          clusterCredentials: {eu: {server: a, config: {bearerToken: b}}}",
    )?;
    assert_eq!(
        chart.get("Secret", "argocd-secret")["data"],
        json!({"webhook.github.secret": "YQ==", "own": "Yg=="})
    );
    for (name, kind, field, base64) in [
        ("argocd-repo-charts", "repository", "enableOCI", "dHJ1ZQ=="),
        (
            "argocd-repo-creds-app",
            "repo-creds",
            "githubAppID",
            "MTAwMDAwMA==",
        ),
        (
            "argocd-cluster-eu",
            "cluster",
            "config",
            "eyJiZWFyZXJUb2tlbiI6ImIifQ==",
        ),
    ] {
        let secret = chart.get("Secret", name);
        assert_eq!(
            secret["metadata"]["labels"]["argocd.argoproj.io/secret-type"],
            kind
        );
        assert_eq!(secret["data"][field], base64);
    }
    Ok(())
}

#[test]
fn extra_objects_are_maps_or_strings_and_templated() -> Result<()> {
    let chart = render(
        r#"
        extraObjects:
          - {apiVersion: v1, kind: ConfigMap, metadata: {name: map}, data: {release: '{{ .Release.Name }}'}}
          - null
          - |
            {{- range list "one" "two" }}
            ---
            apiVersion: v1
            kind: Namespace
            metadata: {name: {{ . }}}
            {{- end }}"#,
    )?;
    assert_eq!(chart.data("map")["release"], "argocd");
    assert_eq!(chart.names("Namespace"), ["one", "two"].into());
    Ok(())
}

#[test]
fn the_notifications_controller_takes_its_own_log_settings() -> Result<()> {
    let chart = render("notifications: {logLevel: debug, logFormat: json}")?;
    let arguments = items(&chart.container("argocd-notifications-controller")["args"]);
    for wanted in ["--loglevel=debug", "--logformat=json"] {
        assert!(arguments.contains(&wanted.into()), "{arguments:?}");
    }
    Ok(())
}

#[test]
fn each_components_client_and_release_specific_params_reach_it() -> Result<()> {
    let chart = render("{}")?;
    let controller = "argocd-application-controller";
    for (workload, key, variable) in [
        (
            controller,
            "controller.k8s.client.qps",
            "ARGOCD_K8S_CLIENT_QPS",
        ),
        (
            controller,
            "controller.hydration.processors",
            "ARGOCD_APPLICATION_CONTROLLER_HYDRATION_PROCESSORS",
        ),
        (SERVER, "server.k8s.tcp.timeout", "ARGOCD_K8S_TCP_TIMEOUT"),
        (
            "argocd-repo-server",
            "reposerver.helm.user.agent",
            "ARGOCD_HELM_USER_AGENT",
        ),
        (
            "argocd-applicationset-controller",
            "applicationsetcontroller.grpc.enable.txt.service.config",
            "GRPC_ENABLE_TXT_SERVICE_CONFIG",
        ),
        (
            "argocd-notifications-controller",
            "notificationscontroller.processors.count",
            "ARGOCD_NOTIFICATION_CONTROLLER_PROCESSORS_COUNT",
        ),
    ] {
        assert_eq!(
            chart.env(workload, variable)["valueFrom"]["configMapKeyRef"],
            json!({"name": "argocd-cmd-params-cm", "key": key, "optional": true})
        );
    }
    Ok(())
}
