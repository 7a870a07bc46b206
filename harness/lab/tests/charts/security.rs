//! The restricted Pod Security Standard.

use anyhow::Result;
use serde_json::{Value, json};

use crate::render::*;

pub fn assert_restricted(chart: &Manifests) {
    for (_, workload) in COMPONENTS {
        let pod = chart.pod(workload);
        assert_eq!(pod["hostNetwork"], Value::Null, "{workload}");
        for volume in items(&pod["volumes"]) {
            let allowed = ["configMap", "secret", "emptyDir"];
            assert!(
                allowed.iter().any(|source| volume[source].is_object()),
                "{volume}"
            );
        }
        for container in items(&pod["initContainers"])
            .iter()
            .chain(items(&pod["containers"]))
        {
            let own = &container["securityContext"];
            let inherited = |field: &str| own.get(field).unwrap_or(&pod["securityContext"][field]);
            let name = &container["name"];
            assert_eq!(inherited("runAsNonRoot"), true, "{name}");
            assert_eq!(
                inherited("seccompProfile")["type"],
                "RuntimeDefault",
                "{name}"
            );
            assert_eq!(own["allowPrivilegeEscalation"], false, "{name}");
            assert_eq!(own["readOnlyRootFilesystem"], true, "{name}");
            assert_eq!(own["capabilities"], json!({"drop": ["ALL"]}), "{name}");
        }
    }
}

#[test]
fn every_container_is_restricted() -> Result<()> {
    assert_restricted(&render("redis: {exporter: {enabled: true}}")?);
    Ok(())
}

#[test]
fn the_modules_settings_leave_no_secret_and_no_job() -> Result<()> {
    let chart = render(
        "
        configs: {secret: {createSecret: false}}
        notifications: {secret: {create: false}}
        redisSecretInit: {enabled: false}
        dex: {enabled: false}",
    )?;
    assert_eq!(chart.names("Secret"), [].into());
    assert_eq!(chart.names("Job"), [].into());
    Ok(())
}

#[test]
fn the_repo_server_and_its_clients_mount_their_own_part_of_the_mtls_secret() -> Result<()> {
    let chart = render("")?;
    for (_, workload) in COMPONENTS.into_iter().filter(|(key, _)| *key != "redis") {
        let name = "argocd-repo-server-mtls";
        let mount = named(&chart.container(workload)["volumeMounts"], name);
        assert_eq!(
            mount["mountPath"], "/app/config/reposerver/mtls",
            "{workload}"
        );

        let files: &[&str] = match workload {
            REPO_SERVER => &["client-ca.crt"],
            _ => &["client.crt", "client.key", "server-ca.crt"],
        };
        let files: Vec<_> = files
            .iter()
            .map(|file| json!({"key": file, "path": file}))
            .collect();
        assert_eq!(
            named(&chart.pod(workload)["volumes"], name)["secret"],
            json!({"secretName": name, "optional": true, "items": files}),
            "{workload}"
        );
    }
    Ok(())
}

#[test]
fn a_bare_heading_keeps_the_policies_and_one_can_be_had_alone() -> Result<()> {
    let all = COMPONENTS.map(|(_, workload)| workload);
    assert_eq!(render("global:")?.names("NetworkPolicy"), all.into());
    let one = "{global: {networkPolicy: {create: false}}, redis: {networkPolicy: {create: true}}}";
    assert_eq!(render(one)?.names("NetworkPolicy"), [REDIS].into());
    Ok(())
}

#[test]
fn a_users_policy_of_the_same_name_replaces_the_charts() -> Result<()> {
    let theirs = |name| {
        format!(
            "{{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {{name: {name}}}, spec: {{}}}}"
        )
    };
    let values = format!(
        "extraObjects: [{}, '{}', null]",
        theirs(SERVER),
        theirs(REDIS)
    );

    let mut policies = render(&values)?;

    policies.0.retain(|it| it["kind"] == "NetworkPolicy");
    assert_eq!(policies.0.len(), COMPONENTS.len());
    for name in [SERVER, REDIS] {
        assert!(policies.get("NetworkPolicy", name)["spec"]["ingress"].is_null());
    }
    Ok(())
}
