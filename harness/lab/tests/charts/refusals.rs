//! Values that would be dropped or could not work stop the render, by name.

use anyhow::Result;

use crate::render::*;

#[test]
fn unimplemented_keys_are_named_together_with_the_way_out() -> Result<()> {
    let message = refusal(
        "{configs: {cm: {dex.config: 'connectors: []'}}, commitServer: {enabled: true}, server: {ingressGrpc: {enabled: true}}}",
    )?;
    let expected = "does not implement configs.cm.dex.config, commitServer.enabled, server.ingressGrpc.enabled. Remove these keys, or set chart_source";
    assert!(message.contains(expected), "{message}");
    Ok(())
}

#[test]
fn turning_off_what_the_chart_lacks_changes_nothing() -> Result<()> {
    let off = "{dex: {enabled: false}, redis-ha: {enabled: false}, server: {certificate: {enabled: false, domain: a}}}";
    assert_eq!(render(off)?, render("")?);
    Ok(())
}

#[test]
fn a_value_that_cannot_work_is_named_with_its_fix() -> Result<()> {
    for (values, expected) in [
        (
            "server: {ingress: {controller: nginx}}",
            "server.ingress.controller is \"nginx\". Use one of: generic, aws, gke.",
        ),
        (
            "global: {affinity: {podAntiAffinity: strict}}",
            "global.affinity.podAntiAffinity is \"strict\"",
        ),
        (
            "server: {ingress: true}",
            "server.ingress must be a map of keys",
        ),
        (
            "server: {ingress: {enabled: true, extraHosts: [cd.example.org]}}",
            "server.ingress.extraHosts needs a name",
        ),
        ("redis: {enabled: false}", "Set externalRedis.host"),
        ("externalRedis: {host: cache}", "Set redis.enabled to false"),
        (
            "configs: {clusterCredentials: {eu: {server: a}}}",
            "configs.clusterCredentials.eu needs both server and config",
        ),
        (
            "extraObjects: [{metadata: {name: a}}]",
            "extraObjects[0] is not a Kubernetes object",
        ),
    ] {
        let message = refusal(values)?;
        assert!(message.contains(expected), "{message}");
    }
    Ok(())
}

#[test]
fn a_prefix_that_gives_two_components_one_name_is_refused() -> Result<()> {
    let error = refusal(&format!("fullnameOverride: {}", "a".repeat(60)))?;
    assert!(error.contains("would share a name"), "{error}");
    Ok(())
}
