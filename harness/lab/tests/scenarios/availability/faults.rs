//! Faults under traffic. Each prints the figures that the docs report.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::traffic::Traffic;
use super::{SERVERS, redis, replicas};
use crate::support::command::eventually;
use crate::support::sso::Sso;
use crate::support::stack::{Stack, text};

const CONTROLLER: &str = "pod/argocd-application-controller-0";
const REDIS_RECOVERY: Duration = Duration::from_secs(60);

pub async fn restart_the_servers_and_drain_a_node(stack: &Stack, sso: &Sso) -> Result<()> {
    let traffic = Traffic::start(stack, sso)?;
    // The proxies roll too: with one on every node, they have no room for a fourth.
    let deployments = [
        "deployment/argocd-server",
        "deployment/argocd-redis-ha-haproxy",
    ];
    stack
        .kube
        .run(&[&["rollout", "restart"], &deployments[..]].concat())?;
    stack
        .kube
        .run(&[&["rollout", "status", "--timeout=3m"], &deployments[..]].concat())?;
    replicas::assert_spread(stack, SERVERS, 2).await?;
    assert_lost_nothing("restart", traffic).await?;

    let traffic = Traffic::start(stack, sso)?;
    let node = text(&stack.kube.select_pods(SERVERS)?[0]["spec"]["nodeName"])?;
    let drain = [
        "drain",
        &node,
        "--ignore-daemonsets",
        "--delete-emptydir-data",
        "--timeout=3m",
    ];
    let drained = stack.kube.run(&drain);
    stack.kube.run(&["uncordon", &node])?;
    drained?;
    eventually("the group is whole", async || redis::master(stack)).await?;
    assert_lost_nothing("drain", traffic).await
}

pub async fn kill_the_redis_master_and_then_all(stack: &Stack, sso: &Sso) -> Result<()> {
    assert_eq!(redis::proxied(stack, "set canary alive")?, "OK");
    let master = redis::master(stack)?;
    for port in [6379, 26379] {
        let ping = format!("redis-cli -p {port} ping");
        let answer =
            (stack.kube).run(&["exec", master, "--container=redis", "--", "sh", "-c", &ping])?;
        ensure!(answer.contains("NOAUTH"), "port {port} answers {answer}");
    }

    assert_recovers(stack, sso, "Redis master killed", &[master]).await?;
    assert_ne!(redis::master(stack)?, master);
    assert_eq!(redis::proxied(stack, "get canary")?, "alive");

    assert_recovers(stack, sso, "all of Redis killed", &redis::MEMBERS).await
}

pub async fn stop_the_controllers_node(stack: &Stack, sso: &Sso) -> Result<()> {
    let controller = stack.kube.get(CONTROLLER)?;
    let node = text(&controller["spec"]["nodeName"])?;
    // The drain has left both servers on one node.
    stack
        .kube
        .run(&["rollout", "restart", "deployment/argocd-server"])?;
    stack.kube.run(&[
        "rollout",
        "status",
        "deployment/argocd-server",
        "--timeout=3m",
    ])?;
    replicas::assert_spread(stack, SERVERS, 2).await?;

    let taint = "node.kubernetes.io/out-of-service=nodeshutdown:NoExecute";
    let outcome = async {
        let (traffic, stopped) = (Traffic::start(stack, sso)?, Instant::now());
        stack.cluster.stop_worker(&node)?;
        let lost = [
            "wait",
            "node",
            &node,
            "--for=condition=Ready=Unknown",
            "--timeout=3m",
        ];
        stack.kube.run(&lost)?;
        eprint!("[node lost after {}s] ", stopped.elapsed().as_secs());

        // Kubernetes cannot tell a stopped node from one that is cut off, so it starts no second controller.
        let uid = &controller["metadata"]["uid"];
        assert_eq!(&stack.kube.get(CONTROLLER)?["metadata"]["uid"], uid);
        let tainted = Instant::now();
        stack.kube.run(&["taint", "node", &node, taint])?;
        eventually("the controller is back", async || {
            let pod = stack.kube.get(CONTROLLER)?;
            ensure!(&pod["metadata"]["uid"] != uid);
            ensure!(pod["status"]["containerStatuses"][0]["ready"] == true);
            Ok(())
        })
        .await?;
        eprint!(
            "[controller back {}s after the taint] ",
            tainted.elapsed().as_secs()
        );
        let tally = traffic.stop().await?;
        let last = tally.lost.last().map_or(0, |(second, _)| *second);
        eprint!(
            "[node stopped: lost {} of {}, the last at {last}s] ",
            tally.lost.len(),
            tally.calls
        );

        let traffic = Traffic::start(stack, sso)?;
        sso.assert_login_works().await?;
        assert_syncs(stack).await?;
        assert_lost_nothing("node still stopped", traffic).await
    }
    .await;
    stack.cluster.start_worker(&node)?;
    let untainted = stack
        .kube
        .run(&["taint", "node", &node, &format!("{taint}-")]);
    outcome.and(untainted)?;
    eventually("the group is whole", async || redis::master(stack))
        .await
        .map(drop)
}

async fn assert_recovers(stack: &Stack, sso: &Sso, fault: &str, members: &[&str]) -> Result<()> {
    let (traffic, killed) = (Traffic::start(stack, sso)?, Instant::now());
    redis::kill(stack, members)?;
    eventually("there is one master", async || {
        redis::master(stack)?;
        ensure!(redis::proxied(stack, "set written yes")? == "OK");
        Ok(())
    })
    .await?;
    let whole = killed.elapsed().as_secs();
    sso.assert_login_works().await?;
    assert_syncs(stack).await?;
    let working = killed.elapsed();
    let tally = traffic.stop().await?;
    eprint!(
        "[{fault}: one master {whole}s, login and sync {}s, lost {} of {}] ",
        working.as_secs(),
        tally.lost.len(),
        tally.calls
    );
    ensure!(working < REDIS_RECOVERY, "recovery took {working:?}");
    Ok(())
}

/// A sync succeeds, and the server reads from Redis what the controller wrote there.
async fn assert_syncs(stack: &Stack) -> Result<()> {
    let before = stack.kube.get("application/argocd")?["status"]["operationState"].take();
    stack.argocd(&[
        "app",
        "sync",
        "argocd",
        "--async",
        "--resource=:ConfigMap:argocd-cm",
    ])?;
    eventually("the sync has succeeded", async || {
        let state = stack.kube.get("application/argocd")?["status"]["operationState"].take();
        ensure!(
            state != before && state["phase"] == "Succeeded",
            "{}",
            state["message"]
        );
        let token = stack.pipeline_token()?;
        let tree = "/api/v1/applications/argocd/resource-tree";
        let reply = stack.api.get(tree, Some(&token)).await?;
        ensure!(reply.body["nodes"][0].is_object(), "{}", reply.body);
        Ok(())
    })
    .await
}

async fn assert_lost_nothing(fault: &str, traffic: Traffic) -> Result<()> {
    let tally = traffic.stop().await?;
    eprint!("[{fault}: lost {} of {}] ", tally.lost.len(), tally.calls);
    ensure!(
        tally.calls > 0 && tally.lost.is_empty(),
        "{fault} lost {:?}",
        tally.lost
    );
    Ok(())
}
