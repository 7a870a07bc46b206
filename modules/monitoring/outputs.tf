output "rules" {
  description = "Prometheus alerting rules, for the chart's controller.metrics.rules.spec."
  value       = local.rules
}

output "dashboard" {
  description = "A ConfigMap that Grafana's dashboard sidecar loads, for the chart's extraObjects."
  value = {
    apiVersion = "v1"
    kind       = "ConfigMap"
    metadata = {
      name   = "argocd-dashboard-global"
      labels = { grafana_dashboard = "1" }
    }
    data = { "argocd-global.json" = jsonencode(local.dashboard) }
  }
}
