//! Looks for secrets where they must never be.

use anyhow::{Result, ensure};
use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};

use super::command::Succeed;
use super::stack::Stack;

/// The secret itself, and its base64 at each of the three offsets it can have in a longer text.
pub fn forms(secret: &str) -> Vec<String> {
    let encoded = (0..3).map(|skipped| {
        let bytes = &secret.as_bytes()[skipped..];
        BASE64_STANDARD_NO_PAD.encode(&bytes[..bytes.len() / 3 * 3])
    });
    encoded.chain([secret.into()]).collect()
}

pub fn assert_absent(secrets: &[String], place: &str, text: &str) -> Result<()> {
    ensure!(!text.is_empty(), "{place} is empty, so it proves nothing");
    for (index, secret) in secrets.iter().enumerate() {
        for form in forms(secret) {
            ensure!(
                !text.contains(&form),
                "secret number {index} appears in {place}"
            );
        }
    }
    Ok(())
}

pub fn assert_cluster_hides(stack: &Stack, secrets: &[String]) -> Result<()> {
    for kinds in [
        "applications,appprojects",
        "configmaps",
        "pods,deployments,statefulsets,jobs",
        "events",
    ] {
        assert_absent(secrets, kinds, &stack.kube.get(kinds)?.to_string())?;
    }
    assert_absent(secrets, "the pods' logs", &stack.kube.logs()?)?;
    let helm = |arguments: &[&str]| {
        stack
            .cluster
            .command("helm")
            .arg("--namespace=argocd")
            .args(arguments)
            .succeed()
    };
    for release in helm(&["list", "--short"])?.lines() {
        assert_absent(
            secrets,
            &format!("Helm's release {release}"),
            &helm(&["get", "all", release])?,
        )?;
    }
    Ok(())
}
