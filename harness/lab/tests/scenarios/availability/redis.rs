//! Asking and killing the members of the Redis group.

use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::support::command::Succeed;
use crate::support::stack::{Stack, text};

pub const MEMBERS: [&str; 3] = [
    "argocd-redis-ha-server-0",
    "argocd-redis-ha-server-1",
    "argocd-redis-ha-server-2",
];

pub fn cli(stack: &Stack, member: &str, arguments: &str) -> Result<String> {
    let script = format!("REDISCLI_AUTH=$REDIS_PASSWORD timeout 3 redis-cli {arguments}");
    (stack.kube).run(&[
        "exec",
        member,
        "--container=redis",
        "--",
        "sh",
        "-c",
        &script,
    ])
}

/// Through the proxy, as Argo CD does.
pub fn proxied(stack: &Stack, arguments: &str) -> Result<String> {
    let arguments = format!("-h argocd-redis-ha-haproxy {arguments}");
    Ok(cli(stack, MEMBERS[0], &arguments)?.trim().into())
}

/// Fails unless there is exactly one master, and both others follow it.
pub fn master(stack: &Stack) -> Result<&'static str> {
    let mut masters = Vec::new();
    for member in MEMBERS {
        let state = cli(stack, member, "info replication")?;
        if state.contains("role:master") {
            ensure!(state.contains("connected_slaves:2"), "{member}: {state}");
            masters.push(member);
        } else {
            ensure!(state.contains("master_link_status:up"), "{member}: {state}");
        }
    }
    ensure!(masters.len() == 1, "the masters are {masters:?}");
    Ok(masters[0])
}

/// SIGKILL first, since even a forced deletion lets a master hand over.
pub fn kill(stack: &Stack, members: &[&str]) -> Result<()> {
    let mut kills = Vec::new();
    for member in members {
        let pod = stack.kube.get(&format!("pod/{member}"))?;
        let containers = pod["status"]["containerStatuses"].as_array();
        for container in containers.context("the pod has not started")? {
            let id = text(&container["containerID"])?.replace("containerd://", "");
            let mut kill = Command::new("docker");
            kill.args(["exec", &text(&pod["spec"]["nodeName"])?]);
            kill.args([
                "ctr",
                "--namespace=k8s.io",
                "tasks",
                "kill",
                "--signal=SIGKILL",
                &id,
            ]);
            kills.push(kill);
        }
    }
    for mut kill in kills {
        kill.succeed()?;
    }
    let delete = ["delete", "pods", "--force", "--grace-period=0"];
    stack.kube.run(&[&delete, members].concat()).map(drop)
}
