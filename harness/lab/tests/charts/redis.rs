//! Redis and its password.

use std::os::unix::fs::PermissionsExt;
use std::process::Command;
use std::{env, fs};

use anyhow::Result;
use serde_json::json;

use crate::render::*;

#[test]
fn nothing_starts_without_the_password() -> Result<()> {
    let chart = render("redisSecretInit: {enabled: false}")?;
    for workload in [CONTROLLER, SERVER, REPO_SERVER, REDIS] {
        let reference = &chart.env(workload, "REDIS_PASSWORD")["valueFrom"]["secretKeyRef"];
        assert_eq!(
            reference,
            &json!({"name": "argocd-redis", "key": "auth"}),
            "{workload}"
        );
    }
    Ok(())
}

#[test]
fn the_password_reaches_redis_on_standard_input_alone() -> Result<()> {
    // Given a stand-in for redis-server that prints what it is given
    let bin = tempfile::tempdir()?;
    let stand_in = bin.path().join("redis-server");
    fs::write(&stand_in, "#!/bin/sh\necho \"$*\"\ncat\n")?;
    fs::set_permissions(&stand_in, fs::Permissions::from_mode(0o755))?;
    let chart = render("redis: {extraArgs: [--maxmemory, 2000000]}")?;
    let container = chart.container(REDIS);
    let line: Vec<_> = items(&container["command"])
        .iter()
        .chain(items(&container["args"]))
        .map(text)
        .collect();
    // Kubernetes would expand this into an argument.
    assert!(!line.concat().contains("$(REDIS_PASSWORD)"));

    // When the container's command runs
    let mut start = Command::new(line[0]);
    start.args(&line[1..]).env(
        "PATH",
        format!("{}:{}", bin.path().display(), env::var("PATH")?),
    );
    let printed = succeed(start.env("REDIS_PASSWORD", "a \"\\\n"))?;

    // Then every byte is in the configuration, and an empty password is refused
    assert_eq!(
        printed,
        "- --port 6379 --save  --appendonly no --maxmemory 2000000\nrequirepass \"\\x61\\x20\\x22\\x5c\\x0a\"\n"
    );
    assert!(succeed(start.env("REDIS_PASSWORD", "")).is_err());
    Ok(())
}

#[test]
fn an_external_redis_replaces_the_charts_own() -> Result<()> {
    let chart = render(
        "{redis: {enabled: false}, externalRedis: {host: cache.example.org, port: 6380, existingSecret: cache}}",
    )?;
    assert_eq!(chart.find("Deployment", REDIS), None);
    assert_eq!(
        chart.data("argocd-cmd-params-cm")["redis.server"],
        "cache.example.org:6380"
    );
    let reference = &chart.env(SERVER, "REDIS_PASSWORD")["valueFrom"]["secretKeyRef"];
    assert_eq!(
        reference,
        &json!({"name": "cache", "key": "redis-password"})
    );
    Ok(())
}

#[test]
fn the_chart_makes_up_a_password_only_when_asked() -> Result<()> {
    assert_eq!(render("")?.find("Secret", REDIS), None);
    let chart = render("redisSecretInit: {enabled: true}")?;
    assert_eq!(text(&chart.get("Secret", REDIS)["data"]["auth"]).len(), 44);
    Ok(())
}
