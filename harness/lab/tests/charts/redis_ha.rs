//! Replicated Redis. How it behaves under faults is a scenario.

use anyhow::Result;
use serde_json::json;

use crate::render::*;

const SERVERS: &str = "argocd-redis-ha-server";
const PROXIES: &str = "argocd-redis-ha-haproxy";

#[test]
fn it_replaces_the_single_redis_under_the_official_names() -> Result<()> {
    let chart = render("redis-ha: {enabled: true}")?;

    assert_eq!(chart.find("Deployment", REDIS), None);
    let address = &chart.data("argocd-cmd-params-cm")["redis.server"];
    assert_eq!(address, "argocd-redis-ha-haproxy:6379");
    // These cannot change when the official chart takes over.
    let servers = &chart.get("StatefulSet", SERVERS)["spec"];
    assert_eq!(servers["serviceName"], "argocd-redis-ha");
    assert_eq!(
        servers["selector"]["matchLabels"],
        json!({ "app": "redis-ha", "release": "argocd" })
    );
    assert_eq!(
        chart.get("Deployment", PROXIES)["spec"]["selector"]["matchLabels"],
        json!({ "app": "redis-ha-haproxy", "component": "haproxy", "release": "argocd" })
    );
    Ok(())
}

#[test]
fn every_member_has_an_address_that_all_know() -> Result<()> {
    let chart = render("redis-ha: {enabled: true, replicas: 5}")?;

    let proxy = text(&chart.data(PROXIES)["haproxy.cfg"]);
    let members = text(&chart.env(PROXIES, "MEMBERS")["value"]);
    assert_eq!(members.split(' ').count(), 5);
    for index in 0..5 {
        let service = chart.get("Service", &format!("argocd-redis-ha-announce-{index}"));
        let pod = &service["spec"]["selector"]["statefulset.kubernetes.io/pod-name"];
        assert_eq!(text(pod), format!("{SERVERS}-{index}"));
        let variable = format!("ARGOCD_REDIS_HA_ANNOUNCE_{index}_SERVICE_HOST");
        assert!(members.contains(&variable) && proxy.contains(&variable));
    }
    Ok(())
}

#[test]
fn a_setting_reaches_its_file_and_replaces_only_the_servers() -> Result<()> {
    let before = render("redis-ha: {enabled: true}")?;
    let after = render(
        "redis-ha: {enabled: true, redis: {config: {maxmemory: 200000000}}, sentinel: {config: {down-after-milliseconds: 9000}}}",
    )?;

    let files = after.data("argocd-redis-ha-group");
    assert!(text(&files["redis.conf"]).contains("\nmaxmemory 200000000\n"));
    assert!(
        text(&files["sentinel.conf"]).contains("sentinel down-after-milliseconds argocd 9000\n")
    );
    let pods = |chart: &Manifests| chart.get("StatefulSet", SERVERS)["spec"]["template"].clone();
    assert_ne!(pods(&before), pods(&after));
    assert_eq!(before.pod_template(PROXIES), after.pod_template(PROXIES));
    Ok(())
}

#[test]
fn network_policies_let_clients_reach_only_the_proxies() -> Result<()> {
    let chart = render("{redis-ha: {enabled: true}, global: {networkPolicy: {create: true}}}")?;

    let allowed = |name| chart.get("NetworkPolicy", name)["spec"]["ingress"][0]["from"].to_string();
    for client in [CONTROLLER, SERVER, REPO_SERVER] {
        assert!(allowed(PROXIES).contains(client) && !allowed(SERVERS).contains(client));
    }
    assert!(allowed(SERVERS).contains("redis-ha-haproxy"));
    Ok(())
}

#[test]
fn a_group_that_could_not_work_is_refused() -> Result<()> {
    for (values, message) in [
        ("redis-ha: {enabled: true, auth: false}", "redis-ha.auth"),
        (
            "redis-ha: {enabled: true, haproxy: {enabled: false}}",
            "haproxy.enabled",
        ),
        (
            "redis-ha: {enabled: true, replicas: 1}",
            "below redis-ha.sentinel.quorum",
        ),
        (
            "{redis-ha: {enabled: true}, redis: {enabled: false}, externalRedis: {host: cache}}",
            "Set redis-ha.enabled",
        ),
    ] {
        assert!(refusal(values)?.contains(message), "{values}");
    }
    Ok(())
}
