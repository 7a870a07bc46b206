//! Values that are well formed, and leave Argo CD unable to sync itself.

use anyhow::Result;

use crate::call::{Call, Outcome, with_each_tool};

fn plan(call: &Call, values: &str) -> Result<Outcome> {
    call.plan(&format!(
        "own_project = true\nhelm_values = [{{ argo-cd = {{\n{values}\n}} }}]"
    ))
}

#[test]
fn they_are_refused_however_they_are_spelt() -> Result<()> {
    with_each_tool(|call| {
        plan(
            call,
            r#"configs = {
              cm = {
                "cluster.inClusterEnabled" = "false"
                "helm.enable" = "True"
                "application.sync.impersonation.enabled" = true
                "application.resourceTrackingMethod" = "label"
                "application.instanceLabelKey" = "app.kubernetes.io/part-of"
                "resource.exclusions" = "- {apiGroups: ['{batch,ap*}'], clusters: ['*.default.svc']}"
                "resource.inclusions" = "- {apiGroups: [apps, '*.k8s.io']}"
              }
              params = { "controller.status.processors" = 20, "controller.k8s.client.burst" = 0 }
              rbac = { create = 0 }
            }
            controller = {
              replicas = "none"
              env = [{ name = "ARGOCD_APPLICATION_CONTROLLER_STATUS_PROCESSORS", value = "0" }]
              extraArgs = ["--operation-processors", 0]
            }
            repoServer = { extraArgs = ["--disable-tls"] }"#,
        )?
        .refuses_all_of(&[
            r#""cluster.inClusterEnabled" turns off the cluster that Argo CD runs in"#,
            r#""helm.enable" turns off Helm"#,
            "makes every sync need a service account",
            "take its own Secrets",
            r#""resource.exclusions" hides Deployment, StatefulSet, CustomResourceDefinition in"#,
            r#""resource.inclusions" hides ConfigMap, Service, ServiceAccount in"#,
            "no request to Kubernetes",
            "configs.rbac.create must stay true",
            "controller.replicas must be at least 1",
            "STATUS_PROCESSORS in controller.env leaves the controller no worker",
            "--operation-processors in controller.extraArgs leaves the controller no worker",
            "--disable-tls in repoServer.extraArgs leaves the controller speaking TLS",
        ]);
        Ok(())
    })
}

#[test]
fn a_misspelt_field_that_widens_an_exclusion_is_refused() -> Result<()> {
    plan(
        &Call::new("terraform")?,
        r#"redis = { enabled = false }
        configs = { cm = { "resource.exclusions" = "- {apiGroups: ['*'], kind: [Lease]}", "helm.enable" = 0 } }"#,
    )?
    .refuses_all_of(&["hides ConfigMap, Deployment", "turns off Helm", "without a Redis"]);
    Ok(())
}

#[test]
fn what_only_might_break_it_gets_a_warning() -> Result<()> {
    plan(
        &Call::new("terraform")?,
        r#"createClusterRoles = false
        controller = {
          roleRules = [{ apiGroups = ["", "apps"], resources = ["*"], verbs = ["get", "patch"] }]
          serviceAccount = { create = false }
          automountServiceAccountToken = false
        }
        configs = { cm = { "resource.exclusions" = "- kinds: [Role, ClusterRole]" }, params = { "application.namespaces" = "a" } }"#,
    )?
    .warns(&[
        "without the right to patch Role, RoleBinding, CustomResourceDefinition, NetworkPolicy.",
        "without a ServiceAccount",
        "without a token",
        "hides Role in",
        "watch Applications in all namespaces",
    ]);
    Ok(())
}

#[test]
fn the_same_settings_pass_where_they_work() -> Result<()> {
    let call = Call::new("terraform")?;
    // The module's own project is not in use here.
    call.plan_values(
        r#"configs = {
          cm = {
            "application.sync.impersonation.enabled" = true
            "resource.exclusions" = "- {kinds: ['*'], clusters: ['https://edge.*']}\n- {apiGroups: [''], kinds: [Pod]}"
            "resource.inclusions" = "- {kinds: [Job], clusters: ['https://edge.*']}"
          }
          params = { "reposerver.disable.tls" = true, "controller.status.processors" = 0 }
        }
        controller = {
          extraArgs = ["--repo-server-plaintext=1", "--status-processors=10"]
          clusterRoleRules = { enabled = true, rules = [{ apiGroups = ["*"], resources = ["*"], verbs = ["*"] }] }
          serviceAccount = { create = false, name = "own" }
        }
        redis = { enabled = false }
        externalRedis = { host = local.later }"#,
    )?
    .passes();
    Ok(())
}

#[test]
fn a_pod_that_kubernetes_would_refuse_is_refused() -> Result<()> {
    let from = serde_json::json!({"fieldRef": {"fieldPath": "metadata.name"}});
    let values = serde_json::json!({
        "global": {"nodeSelector": {"spot": true}},
        "server": {"env": [{"name": "POD", "value": "a", "valueFrom": from}]},
    });
    Call::new("terraform")?.plan_file(&values)?.refuses(&[
        "global.nodeSelector.spot holds a number or switch",
        "server.env[0] has both value and valueFrom",
    ]);
    Ok(())
}
