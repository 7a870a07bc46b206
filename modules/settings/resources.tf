# Requests and limits. Kubernetes refuses a request above its limit, so the request is lowered to the user's limit.

locals {
  redis_companion = { requests = { cpu = "10m", memory = "32Mi" } }

  # The amounts that are set, by the path of the chart's section.
  component_amounts = {
    for component, given in var.resources : lookup(local.component_keys, component, component) => {
      for kind, amounts in given : kind => { for name, amount in amounts : name => amount if amount != null }
      if amounts.cpu != null || amounts.memory != null
    } if !endswith(component, "_cmp")
  }
  amounts = merge(local.component_amounts, {
    "redis-ha.redis"    = local.component_amounts.redis
    "redis-ha.sentinel" = local.redis_companion
    "redis-ha.haproxy"  = local.redis_companion
  })

  # Each request, followed by its limit if it has one.
  bounds = {
    for path, given in local.amounts : path => {
      for name, request in given.requests :
      name => try([request, tostring(local.own["${path}.resources.limits.${name}"])], [request, given.limits[name]], [request])
    }
  }
  units = { "" = 1, m = 0.001, k = 1e3, M = 1e6, G = 1e9, T = 1e12, Ki = 1024, Mi = pow(1024, 2), Gi = pow(1024, 3), Ti = pow(1024, 4) }

  sizes = {
    for path, given in local.amounts : path => merge(given, {
      requests = {
        for name, pair in local.bounds[path] : name => try([
          for numbers in [[for amount in pair : regex("^[0-9.e]+", amount) * local.units[regex("[A-Za-z]*$", amount)]]] :
          pair[numbers[1] < numbers[0] ? 1 : 0]
        ][0], pair[0])
      }
    })
  }

  resources_layer = { for key in keys(local.component_amounts) : key => { resources = local.sizes[key] } }
}
