//! A changed setting replaces the pods that read it at start, and no others.

use anyhow::Result;

use crate::render::*;

fn assert_replaces(cases: &[(&str, &[&str])]) -> Result<()> {
    let before = render("")?;
    for (values, expected) in cases {
        let after = render(values)?;
        let mut replaced = COMPONENTS.map(|(_, workload)| workload).to_vec();
        replaced.retain(|workload| before.pod_template(workload) != after.pod_template(workload));
        assert_eq!(&replaced, expected, "{values}");
    }
    Ok(())
}

#[test]
fn a_handover_that_adds_login_replaces_only_the_server() -> Result<()> {
    let handover = "
        global: {domain: cd.example.org}
        configs:
          cm: {url: 'https://cd.example.org', accounts.ci: apiKey, oidc.config: 'issuer: https://id.example.org'}
          rbac: {policy.csv: 'g, ops, role:admin'}
        server: {ingress: {enabled: true}}";
    assert_replaces(&[(handover, &[SERVER])])
}

#[test]
fn settings_that_are_read_live_replace_nothing() -> Result<()> {
    let live = "
        configs:
          cm: {url: 'https://cd.example.org', admin.enabled: false, exec.enabled: true, accounts.ci: apiKey}
          params: {server.profile.enabled: true}
          rbac: {policy.default: 'role:readonly'}
          ssh: {extraHosts: git.example.org ssh-ed25519 AAAA}
          tls: {certificates: {git.example.org: pem}}
        notifications: {triggers: {trigger.never: '[]'}}";
    assert_replaces(&[(live, &[])])
}

#[test]
fn a_parameter_replaces_its_readers() -> Result<()> {
    assert_replaces(&[
        ("configs: {params: {server.insecure: true}}", &[SERVER]),
        (
            "configs: {params: {controller.status.processors: 5}}",
            &[CONTROLLER],
        ),
        (
            "configs: {params: {redis.compression: none}}",
            &[CONTROLLER, SERVER, REPO_SERVER],
        ),
        (
            "configs: {params: {application.namespaces: team}}",
            &[CONTROLLER, SERVER, NOTIFICATIONS],
        ),
        ("applicationSet: {replicas: 2}", &[APPLICATION_SET]),
    ])
}

#[test]
fn other_settings_read_at_start_replace_their_readers() -> Result<()> {
    assert_replaces(&[
        (
            "configs: {cm: {timeout.reconciliation: 30s}}",
            &[CONTROLLER, REPO_SERVER],
        ),
        (
            "configs: {cm: {timeout.reconciliation.jitter: 5s}}",
            &[CONTROLLER],
        ),
        (
            "configs: {cm: {oidc.tls.insecure.skip.verify: true}}",
            &[SERVER],
        ),
        ("configs: {cm: {exec.shells: sh}}", &[SERVER]),
        (
            "configs: {cmp: {create: true, plugins: {a: {generate: {command: [cat]}}}}}",
            &[REPO_SERVER],
        ),
        (
            "configs: {secret: {githubSecret: hook}}",
            &[APPLICATION_SET],
        ),
        (
            "server: {podAnnotations: {checksum/secrets: abc}}",
            &[SERVER],
        ),
    ])
}

#[test]
fn a_new_argocd_version_leaves_redis_running() -> Result<()> {
    let argocd = [
        CONTROLLER,
        SERVER,
        REPO_SERVER,
        APPLICATION_SET,
        NOTIFICATIONS,
    ];
    assert_replaces(&[("global: {image: {tag: v3.4.4}}", &argocd)])
}

#[test]
fn no_pod_carries_the_charts_version() -> Result<()> {
    let chart = render("")?;
    for (_, workload) in COMPONENTS {
        assert_eq!(
            chart.pod_template(workload)["metadata"]["labels"].get("helm.sh/chart"),
            None
        );
    }
    Ok(())
}
