# ServiceMonitors and alerts render only on a cluster that has the Prometheus operator's API.

module "monitoring" {
  source = "../monitoring"
}

locals {
  monitored = { enabled = true, serviceMonitor = { enabled = true } }

  # The user's rules are appended to these, so an alert that the user has under the same name is left out.
  alerts = [
    for rule in module.monitoring.rules : rule
    if length(regexall("(?m)^controller.metrics.rules.spec=.*\"alert\":\"${rule.alert}\"", local.statements)) == 0
  ]

  monitoring_layer = {
    controller = { metrics = merge(local.monitored, { rules = { enabled = true, spec = local.alerts } }) }
    repoServer = { metrics = local.monitored }
    server     = { metrics = local.monitored }
  }

  # Whether any ServiceMonitor is on. This reads the merged values, since helm_values can turn each off.
  any_monitored = anytrue([
    for component in keys(local.monitoring_layer) :
    try(var.merged[component].metrics.enabled && var.merged[component].metrics.serviceMonitor.enabled, false)
  ])
  dashboard_values = {
    for key in ["extraObjects"] : key => concat(try([for object in var.merged.extraObjects : object], []), [module.monitoring.dashboard])
    if local.any_monitored
  }
}
