//! The keys that shape a component's pods and the objects around them.

use anyhow::Result;
use serde_json::{Value, json};

use crate::render::*;

fn for_every_component(settings: &str) -> String {
    COMPONENTS
        .map(|(key, _)| format!("{key}: {settings}\n"))
        .concat()
}

#[test]
fn global_settings_reach_every_pod() -> Result<()> {
    let chart = render(
        "
        global:
          imagePullSecrets: [{name: mirror}]
          nodeSelector: {pool: system}
          tolerations: [{operator: Exists}]
          priorityClassName: high
          podLabels: {team: platform}
          env: [{name: RELEASE, value: '{{ .Release.Name }}'}]
          topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone}]
          affinity: {podAntiAffinity: hard, nodeAffinity: {matchExpressions: [{key: fast, operator: Exists}]}}",
    )?;
    for (_, workload) in COMPONENTS {
        let pod = chart.pod(workload);
        assert_eq!(pod["imagePullSecrets"], json!([{"name": "mirror"}]));
        assert_eq!(
            pod["nodeSelector"],
            json!({"kubernetes.io/os": "linux", "pool": "system"})
        );
        assert_eq!(pod["tolerations"], json!([{"operator": "Exists"}]));
        assert_eq!(pod["priorityClassName"], "high");
        assert_eq!(
            pod["topologySpreadConstraints"][0]["labelSelector"],
            chart.workload(workload)["spec"]["selector"]
        );
        let required = "requiredDuringSchedulingIgnoredDuringExecution";
        assert_eq!(
            pod["affinity"]["podAntiAffinity"][required][0]["topologyKey"],
            "kubernetes.io/hostname"
        );
        assert_eq!(
            pod["affinity"]["nodeAffinity"][required]["nodeSelectorTerms"][0]["matchExpressions"]
                [0]["key"],
            "fast"
        );
        assert_eq!(
            chart.pod_template(workload)["metadata"]["labels"]["team"],
            "platform"
        );
        assert_eq!(chart.env(workload, "RELEASE")["value"], "argocd");
    }
    Ok(())
}

#[test]
fn a_components_scheduling_replaces_the_global_and_its_labels_merge() -> Result<()> {
    let own = "{nodeSelector: {pool: own}, tolerations: [{key: own}], affinity: {podAffinity: {}}, podLabels: {b: own}, resources: {limits: {cpu: 200m}}}";
    let global = "global: {tolerations: [{key: all}], podLabels: {a: all, b: all}}";
    let chart = render(&(for_every_component(own) + global))?;
    for (_, workload) in COMPONENTS {
        let pod = chart.pod(workload);
        assert_eq!(pod["nodeSelector"], json!({"pool": "own"}));
        assert_eq!(pod["tolerations"], json!([{"key": "own"}]));
        assert_eq!(pod["affinity"], json!({"podAffinity": {}}));
        assert_eq!(
            chart.container(workload)["resources"]["limits"]["cpu"],
            "200m"
        );
        let labels = &chart.pod_template(workload)["metadata"]["labels"];
        assert_eq!([&labels["a"], &labels["b"]], ["all", "own"]);
    }
    Ok(())
}

#[test]
fn images_follow_the_app_version_then_global_then_the_component() -> Result<()> {
    let version = chart_file("Chart.yaml")?["appVersion"].clone();
    assert_eq!(
        render("")?.container(SERVER)["image"],
        format!("quay.io/argoproj/argocd:{}", text(&version))
    );

    let chart = render(
        "{global: {image: {repository: mirror.test/argocd, tag: 'v9@sha256:ab'}}, repoServer: {image: {tag: tools}}, redis: {image: {repository: mirror.test/redis, tag: 8}}}",
    )?;
    assert_eq!(
        chart.container(SERVER)["image"],
        "mirror.test/argocd:v9@sha256:ab"
    );
    assert_eq!(
        chart.workload(SERVER)["metadata"]["labels"]["app.kubernetes.io/version"],
        "v9-sha256-ab"
    );
    assert_eq!(
        chart.pod(REPO_SERVER)["initContainers"][0]["image"],
        "mirror.test/argocd:tools"
    );
    assert_eq!(chart.container(REDIS)["image"], "mirror.test/redis:8");
    assert_eq!(chart.container(REDIS)["imagePullPolicy"], "IfNotPresent");
    Ok(())
}

#[test]
fn a_plugin_sidecar_finds_its_volumes_and_the_official_helpers() -> Result<()> {
    let chart = render(
        r#"
        global: {image: {tag: v9}}
        repoServer:
          initContainers: [{name: fetch, image: tools}]
          extraContainers: [{name: plugin, image: 'argocd:{{ include "argo-cd.defaultTag" . }}'}]
          existingVolumes: {varFiles: {persistentVolumeClaim: {claimName: binaries}}}"#,
    )?;
    let pod = chart.pod(REPO_SERVER);
    assert_eq!(
        [
            &pod["initContainers"][0]["name"],
            &pod["initContainers"][1]["name"]
        ],
        ["copyutil", "fetch"]
    );
    assert_eq!(pod["containers"][1]["image"], "argocd:v9");
    assert_eq!(
        named(&pod["volumes"], "var-files")["persistentVolumeClaim"]["claimName"],
        "binaries"
    );
    assert_eq!(named(&pod["volumes"], "plugins")["emptyDir"], json!({}));
    assert_eq!(named(&pod["volumes"], "tmp")["emptyDir"], json!({}));
    Ok(())
}

#[test]
fn a_users_variable_or_volume_replaces_the_charts_own() -> Result<()> {
    let chart = render(
        "
        repoServer:
          env: [{name: HELM_DATA_HOME, value: /data}]
          volumes: [{name: tmp, emptyDir: {medium: Memory}}]
        applicationSet: {extraEnv: [{name: A, value: b}], extraVolumes: [{name: ca}], extraVolumeMounts: [{name: ca, mountPath: /ca}]}",
    )?;
    let variables = items(&chart.container(REPO_SERVER)["env"]).iter();
    let homes: Vec<_> = variables
        .filter(|variable| variable["name"] == "HELM_DATA_HOME")
        .collect();
    assert_eq!(
        homes,
        [&json!({"name": "HELM_DATA_HOME", "value": "/data"})]
    );
    assert_eq!(
        named(&chart.pod(REPO_SERVER)["volumes"], "tmp")["emptyDir"]["medium"],
        "Memory"
    );
    assert_eq!(chart.env(APPLICATION_SET, "A")["value"], "b");
    assert_eq!(
        named(&chart.container(APPLICATION_SET)["volumeMounts"], "ca")["mountPath"],
        "/ca"
    );
    Ok(())
}

#[test]
fn a_server_pod_leaves_only_after_its_successor_is_ready() -> Result<()> {
    let chart = render("")?;
    assert_eq!(
        chart.workload(SERVER)["spec"]["strategy"]["rollingUpdate"]["maxUnavailable"],
        0
    );
    assert_eq!(
        chart.container(SERVER)["lifecycle"]["preStop"]["exec"]["command"][0],
        "sleep"
    );
    for workload in [CONTROLLER, SERVER, REPO_SERVER] {
        let probe = &chart.container(workload)["readinessProbe"];
        assert_eq!(probe["httpGet"]["path"], "/healthz");
        assert_eq!(
            (&probe["periodSeconds"], &probe["initialDelaySeconds"]),
            (&json!(1), &Value::Null)
        );
    }

    let recreated = render("server: {deploymentStrategy: {type: Recreate}}")?;
    assert_eq!(
        recreated.workload(SERVER)["spec"]["strategy"],
        json!({"type": "Recreate"})
    );
    Ok(())
}

#[test]
fn an_autoscaler_takes_over_the_replica_count() -> Result<()> {
    let chart = render(
        "{controller: {replicas: 3}, repoServer: {replicas: 0}, server: {autoscaling: {enabled: true, minReplicas: 2, targetMemoryUtilizationPercentage: null}}}",
    )?;
    assert_eq!(chart.workload(SERVER)["spec"].get("replicas"), None);
    assert_eq!(chart.workload(REPO_SERVER)["spec"]["replicas"], 0);
    assert_eq!(
        chart.env(CONTROLLER, "ARGOCD_CONTROLLER_REPLICAS")["value"],
        "3"
    );
    let autoscaler = &chart.get("HorizontalPodAutoscaler", SERVER)["spec"];
    assert_eq!(
        [&autoscaler["minReplicas"], &autoscaler["maxReplicas"]],
        [2, 5]
    );
    assert_eq!(
        autoscaler["metrics"],
        yaml(
            "[{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 50}}}]"
        )
    );
    Ok(())
}

#[test]
fn disruption_budgets_select_their_workloads() -> Result<()> {
    let chart = render(&for_every_component(
        "{pdb: {enabled: true, minAvailable: 1, maxUnavailable: 50%}}",
    ))?;
    for (_, workload) in COMPONENTS {
        let expected = json!({"maxUnavailable": "50%", "selector": chart.workload(workload)["spec"]["selector"]});
        assert_eq!(chart.get("PodDisruptionBudget", workload)["spec"], expected);
    }
    Ok(())
}

#[test]
fn network_policies_admit_only_the_clients_that_run() -> Result<()> {
    let chart = render(
        "{global: {networkPolicy: {create: true, defaultDenyIngress: true}}, notifications: {enabled: false}}",
    )?;
    let clients = |policy| -> Vec<&str> {
        let peers = items(&chart.get("NetworkPolicy", policy)["spec"]["ingress"][0]["from"]).iter();
        peers
            .map(|peer| text(&peer["podSelector"]["matchLabels"]["app.kubernetes.io/name"]))
            .collect()
    };
    assert_eq!(clients(REDIS), [SERVER, REPO_SERVER, CONTROLLER]);
    assert_eq!(clients(REPO_SERVER), [SERVER, CONTROLLER, APPLICATION_SET]);
    assert_eq!(
        chart.get("NetworkPolicy", SERVER)["spec"]["ingress"],
        json!([{}])
    );
    assert_eq!(
        chart.get("NetworkPolicy", "argocd-default-deny")["spec"]["podSelector"],
        json!({})
    );
    assert_eq!(chart.find("Deployment", NOTIFICATIONS), None);
    Ok(())
}

#[test]
fn each_service_monitor_selects_one_service_and_needs_the_operator() -> Result<()> {
    let values = for_every_component("{metrics: {enabled: true, serviceMonitor: {enabled: true}}}");
    let chart = render(&values)?;
    for (_, workload) in COMPONENTS {
        let monitor = &chart.get("ServiceMonitor", workload)["spec"];
        let wanted = monitor["selector"]["matchLabels"]
            .as_object()
            .expect("a selector");
        let mut scraped = chart.names("Service");
        scraped.retain(|name| {
            let service = chart.get("Service", name);
            wanted
                .iter()
                .all(|(key, value)| &service["metadata"]["labels"][key] == value)
                && service["spec"]["ports"][0]["name"] == monitor["endpoints"][0]["port"]
        });
        assert_eq!(scraped, [format!("{workload}-metrics").as_str()].into());
    }
    assert_eq!(
        render_with(&values, &[])?.names("ServiceMonitor"),
        [].into()
    );
    Ok(())
}
