//! High availability on three nodes: switching to it and back, and the faults in between.

mod faults;
mod redis;
mod replicas;
mod traffic;

use anyhow::{Result, ensure};
use argocd_stack_lab::Nodes;
use serde_json::json;

use crate::recovery::clinic;
use crate::support::gitea_oidc::ClientKind;
use crate::support::inputs::Inputs;
use crate::support::sso::Sso;
use crate::support::stack::Stack;

const SERVERS: &str = "app.kubernetes.io/name=argocd-server";

pub async fn it_survives_faults_and_switches_both_ways(stack: &mut Stack) -> Result<()> {
    if stack.cluster.nodes()? < Nodes::Three {
        stack.replace_cluster(Nodes::Three)?;
    }
    let sso = Sso::start(stack, ClientKind::Public).await?;
    if !stack.kube.exists("deployment/argocd-redis")? {
        stack.apply(&Inputs::default())?;
    }
    let tokens = [stack.pipeline_token()?, stack.api_token("pipeline").await?];
    let restricted = "pod-security.kubernetes.io/enforce=restricted";
    (stack.kube).run(&["label", "namespace/argocd", restricted, "--overwrite"])?;

    stack.apply(&highly_available(&sso))?;
    assert_tokens_work(stack, &tokens).await?;
    ensure!(!stack.kube.exists("deployment/argocd-redis")?);
    stack.terraform.assert_plan_is_empty()?;
    sso.serve().await?;
    let diagnosis = clinic::assert_sound(stack);
    replicas::assert_they_share_the_work(stack).await?;
    replicas::assert_any_serves_any_login_step(stack, &sso).await?;

    faults::restart_the_servers_and_drain_a_node(stack, &sso).await?;
    faults::kill_the_redis_master_and_then_all(stack, &sso).await?;
    faults::stop_the_controllers_node(stack, &sso).await?;

    stack.apply(&Inputs::default())?;
    assert_tokens_work(stack, &tokens).await?;
    ensure!(stack.kube.exists("deployment/argocd-redis")?);
    ensure!(!stack.kube.exists("statefulset/argocd-redis-ha-server")?);
    assert_eq!(
        stack.kube.get("deployment/argocd-server")?["spec"]["replicas"],
        1
    );
    stack.terraform.assert_plan_is_empty()?;
    diagnosis
}

fn highly_available(sso: &Sso) -> Inputs {
    // Only a worker can be stopped, so that is where the faults' victims run.
    let on_workers = json!({ "affinity": { "nodeAffinity": { "requiredDuringSchedulingIgnoredDuringExecution": {
        "nodeSelectorTerms": [{ "matchExpressions": [
            { "key": "node-role.kubernetes.io/control-plane", "operator": "DoesNotExist" },
        ] }],
    } } } });
    // The example's request would starve the server whenever other pods start.
    let mut server = on_workers.clone();
    server["resources"] = json!({ "requests": { "cpu": "400m" } });
    // kind has no metrics server, without which an autoscaler only keeps to its bounds.
    let autoscaler_health = "resource.customizations.health.autoscaling_HorizontalPodAutoscaler";
    Inputs::default()
        .root("oidc", sso.settings())
        .root(
            "high_availability",
            json!({
                "enabled": true,
                "controller": { "replicas": 2 },
                "repo_server": { "autoscaling": { "enabled": true, "max_replicas": 3 } },
            }),
        )
        .values(json!({
            "server": server,
            "controller": on_workers,
            "configs": { "cm": { autoscaler_health: "return { status = 'Healthy' }" } },
        }))
}

async fn assert_tokens_work(stack: &Stack, tokens: &[String]) -> Result<()> {
    for token in tokens {
        stack.assert_status("an earlier token", token, 200).await?;
    }
    Ok(())
}
