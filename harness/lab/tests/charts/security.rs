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
