//! What the replicas of a sound install do.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::SERVERS;
use crate::support::command::eventually;
use crate::support::sso::{HOSTS, Sso};
use crate::support::stack::{Stack, text};

pub async fn assert_they_share_the_work(stack: &Stack) -> Result<()> {
    for (name, replicas) in [
        ("argocd-application-controller", 2),
        ("argocd-applicationset-controller", 2),
        ("argocd-redis-ha", 3),
        ("argocd-redis-ha-haproxy", 3),
        ("argocd-repo-server", 2),
        ("argocd-server", 2),
    ] {
        assert_spread(stack, &format!("app.kubernetes.io/name={name}"), replicas).await?;
    }
    eventually("each has a budget that lets one pod go", async || {
        let budgets = stack.kube.get("poddisruptionbudgets")?;
        let budgets = budgets["items"].as_array().into_iter().flatten();
        let allowed: Vec<_> = budgets
            .map(|budget| &budget["status"]["disruptionsAllowed"])
            .collect();
        ensure!(allowed == [1; 6], "{allowed:?}");
        Ok(())
    })
    .await?;

    eventually("one ApplicationSet controller leads", async || {
        let holders = "--output=jsonpath={.items[*].spec.holderIdentity}";
        let holders = stack.kube.run(&["get", "leases", holders])?;
        ensure!(
            holders.matches("argocd-applicationset-controller").count() == 1,
            "{holders}"
        );
        Ok(())
    })
    .await?;
    for shard in 0..2 {
        let log = (stack.kube).run(&["logs", &format!("argocd-application-controller-{shard}")])?;
        ensure!(log.contains("has been assigned to shard 0"), "{log}");
        assert_eq!(log.contains("Reconciliation completed"), shard == 0);
    }

    // What an autoscaler decides, neither self-heal nor a full sync undoes.
    let repo_servers = "deployment/argocd-repo-server";
    stack.kube.run(&["scale", repo_servers, "--replicas=3"])?;
    stack.self_sync().await?;
    assert_eq!(stack.kube.get(repo_servers)?["spec"]["replicas"], 3);
    stack
        .kube
        .run(&["scale", repo_servers, "--replicas=2"])
        .map(drop)
}

/// Waits until exactly so many pods run, and fails if two share a node.
pub async fn assert_spread(stack: &Stack, selector: &str, replicas: usize) -> Result<()> {
    let pods = eventually(&format!("{selector} has {replicas} pods"), async || {
        let pods = stack.kube.select_pods(selector)?;
        ensure!(pods.len() == replicas, "it has {}", pods.len());
        ensure!(pods.iter().all(|pod| pod["status"]["phase"] == "Running"));
        Ok(pods)
    })
    .await?;
    let nodes: BTreeSet<_> = pods
        .iter()
        .map(|pod| pod["spec"]["nodeName"].as_str())
        .collect();
    ensure!(nodes.len() == replicas, "{selector} runs on {nodes:?}");
    Ok(())
}

/// One replica starts the login and checks the session, and the other takes the callback.
pub async fn assert_any_serves_any_login_step(stack: &Stack, sso: &Sso) -> Result<()> {
    let pods = stack.kube.select_pods(SERVERS)?;
    for (index, pod) in pods.iter().enumerate() {
        let name = text(&pod["metadata"]["name"])?;
        (stack.kube).run(&[
            "label",
            "pod",
            &name,
            &format!("replica={index}"),
            "--overwrite",
        ])?;
        stack.kube.apply(&json!({
            "apiVersion": "v1",
            "kind": "Service",
            "metadata": { "name": format!("replica-{index}") },
            "spec": { "selector": { "replica": index.to_string() }, "ports": [{ "port": 8080 }] },
        }))?;
    }
    for (first, second) in [(0, 1), (1, 0)] {
        let routes = [
            ("/auth/login", first),
            ("/auth/callback", second),
            ("/api/v1/session/userinfo", first),
        ];
        stack.kube.apply(&pinning_ingress(&routes))?;
        eventually("the callback goes to the other replica", async || {
            sso.browser()?
                .get(&format!("https://{}/auth/callback", HOSTS[0]))
                .await?;
            let log = [
                "logs",
                "deployment/traefik",
                "--namespace=traefik",
                "--tail=1",
            ];
            let call = stack.kube.run(&log)?;
            let address = format!("//{}:", text(&pods[second]["status"]["podIP"])?);
            ensure!(call.contains("pinned") && call.contains(&address), "{call}");
            Ok(())
        })
        .await?;
        sso.assert_login_works().await?;
    }
    (stack.kube)
        .run(&[
            "delete",
            "ingress/pinned",
            "service/replica-0",
            "service/replica-1",
        ])
        .map(drop)
}

fn pinning_ingress(routes: &[(&str, usize)]) -> Value {
    let path = |(path, replica): &(&str, usize)| {
        let service = json!({ "name": format!("replica-{replica}"), "port": { "number": 8080 } });
        json!({ "path": path, "pathType": "Prefix", "backend": { "service": service } })
    };
    let paths: Vec<_> = routes.iter().map(path).collect();
    json!({
        "apiVersion": "networking.k8s.io/v1",
        "kind": "Ingress",
        "metadata": { "name": "pinned" },
        "spec": { "rules": HOSTS.map(|host| json!({ "host": host, "http": { "paths": paths } })) },
    })
}
