//! What each component may do in Kubernetes.

use anyhow::Result;
use serde_json::json;

use crate::render::*;

fn server_may(values: &str, verb: &str, resource: &str) -> Result<bool> {
    let chart = render(values)?;
    let mut rules = items(&chart.get("ClusterRole", SERVER)["rules"]).iter();
    Ok(rules.any(|rule| {
        items(&rule["verbs"]).contains(&json!(verb))
            && items(&rule["resources"]).contains(&json!(resource))
    }))
}

#[test]
fn the_server_may_exec_only_with_the_terminal_on() -> Result<()> {
    assert!(!server_may(
        "configs: {cm: {exec.enabled: 'false'}}",
        "create",
        "pods/exec"
    )?);
    assert!(server_may(
        "configs: {cm: {exec.enabled: true}}",
        "create",
        "pods/exec"
    )?);
    Ok(())
}

#[test]
fn the_server_may_create_applications_elsewhere_only_with_application_namespaces() -> Result<()> {
    assert!(!server_may("", "create", "applications")?);
    assert!(server_may(
        "configs: {params: {application.namespaces: 'team-*'}}",
        "create",
        "applications"
    )?);
    Ok(())
}

#[test]
fn cluster_roles_can_be_replaced_or_left_out() -> Result<()> {
    assert_eq!(
        render("")?.names("ClusterRoleBinding"),
        [CONTROLLER, NOTIFICATIONS, SERVER].into()
    );
    assert_eq!(
        render("createClusterRoles: false")?.names("ClusterRole"),
        [].into()
    );
    let narrowed =
        render("controller: {clusterRoleRules: {enabled: true, rules: [{verbs: [get]}]}}")?;
    assert_eq!(
        narrowed.get("ClusterRole", CONTROLLER)["rules"],
        json!([{"verbs": ["get"]}])
    );
    Ok(())
}

#[test]
fn accounts_take_annotations_or_are_the_users_own() -> Result<()> {
    let chart = render(
        "{repoServer: {serviceAccount: {annotations: {role: reader}}}, server: {serviceAccount: {create: false, name: mine}}}",
    )?;
    assert_eq!(
        chart.get("ServiceAccount", REPO_SERVER)["metadata"]["annotations"]["role"],
        "reader"
    );
    assert_eq!(chart.find("ServiceAccount", "mine"), None);
    assert_eq!(chart.pod(SERVER)["serviceAccountName"], "mine");
    assert_eq!(
        chart.get("ClusterRoleBinding", SERVER)["subjects"],
        yaml("[{kind: ServiceAccount, name: mine, namespace: gitops}]")
    );
    Ok(())
}
