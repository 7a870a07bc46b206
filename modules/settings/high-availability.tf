# Replicas or autoscaling for each component, disruption budgets, spreading, and replicated Redis.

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

  replicas_layer = {
    for name, component in local.ha_components : lookup(local.component_keys, name, name) => merge(
      [
        { autoscaling = { enabled = true, minReplicas = component.min_replicas, maxReplicas = component.max_replicas } },
        { replicas = component.replicas },
      ][component.autoscaled ? 0 : 1],
      # The budget uses maxUnavailable, because minAvailable blocks node drains once only one pod is left.
      { pdb = { enabled = (component.autoscaled ? component.max_replicas : component.replicas) > 1, maxUnavailable = 1 } },
    )
  }

  spreading_layer = {
    global = {
      # Spreads each component's pods over the nodes. It counts only the pods of one rollout, and only nodes
      # that accept pods, so it never blocks a rollout or a drain.
      topologySpreadConstraints = [{
        maxSkew           = 1
        topologyKey       = "kubernetes.io/hostname"
        whenUnsatisfiable = "DoNotSchedule"
        matchLabelKeys    = ["pod-template-hash"]
        nodeTaintsPolicy  = "Honor"
      }]
    }
  }

  redis_pull_secrets = [for name in var.image_pull_secrets : { name = name }]
  redis_companion    = { requests = { cpu = "10m", memory = "32Mi" } }

  replicated_redis_layer = {
    redis-ha = {
      enabled             = true
      imagePullSecrets    = local.redis_pull_secrets
      podDisruptionBudget = { maxUnavailable = 1 }
      redis               = local.resources_layer.redis
      sentinel            = { resources = local.redis_companion }
      haproxy = {
        imagePullSecrets    = local.redis_pull_secrets
        podDisruptionBudget = { maxUnavailable = 1 }
        resources           = local.redis_companion
        # An old proxy stops before a new one starts. With one on each of three nodes, a fourth has no node.
        deploymentStrategy = { type = "RollingUpdate", rollingUpdate = { maxSurge = 0, maxUnavailable = 1 } }
      }
    }
  }

  high_availability_layers = [
    for layer in [local.replicas_layer, local.spreading_layer, local.replicated_redis_layer] : layer if local.ha_enabled
  ]
}
