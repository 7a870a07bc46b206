# Replicas or autoscaling for each component, and a disruption budget for each that has several pods.

locals {
  ha_enabled = tobool(var.high_availability.enabled)

  ha_components = {
    for name, replicas in { application_set = 2, controller = 1, repo_server = 2, server = 2 } : name => {
      replicas                              = try(coalesce(tonumber(var.high_availability[name].replicas)), replicas)
      autoscaled                            = try(coalesce(tobool(var.high_availability[name].autoscaling.enabled)), false)
      min_replicas                          = try(coalesce(tonumber(var.high_availability[name].autoscaling.min_replicas)), 2)
      max_replicas                          = try(coalesce(tonumber(var.high_availability[name].autoscaling.max_replicas)), 5)
    }
  }

  high_availability_layer = {
    for name, component in local.ha_components : lookup(local.component_keys, name, name) => merge(
      [
        { autoscaling = { enabled = true, minReplicas = component.min_replicas, maxReplicas = component.max_replicas } },
        { replicas = component.replicas },
      ][component.autoscaled ? 0 : 1],
      # Not minAvailable, which would block node drains once a component is down to one pod.
      { pdb = { enabled = (component.autoscaled ? component.max_replicas : component.replicas) > 1, maxUnavailable = 1 } },
    ) if local.ha_enabled
  }

  redis_is_single_pod = !try(module.values.merged["redis-ha"].enabled == true, false) && !try(module.values.merged.redis.enabled == false, false)
}

check "redis_is_highly_available" {
  assert {
    condition     = !(local.ha_enabled && local.redis_is_single_pod)
    error_message = "high_availability replicates Argo CD's components, but Redis still runs as a single pod. While it restarts, logins fail and syncs are slower. For a replicated one, set externalRedis and redis.enabled = false in helm_values."
  }
}
