# Both charts evaluate extraObjects as templates, so nothing here may hold two opening braces in a row.
# That rules out legend formats: each query groups by one label, and Grafana names the series after it.
locals {
  scope        = "namespace=~\"$namespace\""
  applications = "${local.scope},project=~\"$project\""
  datasource   = { type = "prometheus", uid = "$${datasource}" }

  totals = [
    { title = "Applications", expr = "count(argocd_app_info{${local.applications}})", alarming = false },
    { title = "Not synced", expr = "count(argocd_app_info{${local.applications},sync_status!=\"Synced\"})", alarming = true },
    { title = "Not healthy", expr = "count(argocd_app_info{${local.applications},health_status!=\"Healthy\"})", alarming = true },
    { title = "Unreachable clusters", expr = "count(argocd_cluster_connection_status{${local.scope}} == 0)", alarming = true },
  ]

  graphs = [
    {
      title = "Applications by sync status", unit = "short"
      expr  = "sum by (sync_status) (argocd_app_info{${local.applications}})"
    },
    {
      title = "Applications by health", unit = "short"
      expr  = "sum by (health_status) (argocd_app_info{${local.applications}})"
    },
    {
      title = "Applications that are not synced", unit = "short"
      expr  = "sum by (name) (argocd_app_info{${local.applications},sync_status!=\"Synced\"})"
    },
    {
      title = "Syncs by result", unit = "short"
      expr  = "sum by (phase) (increase(argocd_app_sync_total{${local.applications}}[$__rate_interval]))"
    },
    {
      title = "Reconciliations by cluster", unit = "ops"
      expr  = "sum by (dest_server) (rate(argocd_app_reconcile_count{${local.scope}}[$__rate_interval]))"
    },
    {
      title = "Reconciliation time, 95th percentile", unit = "s"
      expr  = "histogram_quantile(0.95, sum by (le, dest_server) (rate(argocd_app_reconcile_bucket{${local.scope}}[$__rate_interval])))"
    },
    {
      title = "Objects watched by cluster", unit = "short"
      expr  = "sum by (server) (argocd_cluster_api_resource_objects{${local.scope}})"
    },
    {
      title = "Kubernetes requests by response", unit = "reqps"
      expr  = "sum by (response_code) (rate(argocd_app_k8s_request_total{${local.scope}}[$__rate_interval]))"
    },
    {
      title = "Git requests by type", unit = "reqps"
      expr  = "sum by (request_type) (rate(argocd_git_request_total{${local.scope}}[$__rate_interval]))"
    },
    {
      title = "Git request time, 95th percentile", unit = "s"
      expr  = "histogram_quantile(0.95, sum by (le, request_type) (rate(argocd_git_request_duration_seconds_bucket{${local.scope}}[$__rate_interval])))"
    },
    {
      title = "API and repository server calls by result", unit = "reqps"
      expr  = "sum by (grpc_code) (rate(grpc_server_handled_total{${local.scope}}[$__rate_interval])) > 0"
    },
    {
      title = "Redis requests by component", unit = "reqps"
      expr  = "sum by (initiator) (rate(argocd_redis_request_total{${local.scope}}[$__rate_interval]))"
    },
    {
      title = "Memory by pod", unit = "bytes"
      expr  = "sum by (pod) (process_resident_memory_bytes{${local.scope}})"
    },
    {
      title = "CPU cores by pod", unit = "short"
      expr  = "sum by (pod) (rate(process_cpu_seconds_total{${local.scope}}[$__rate_interval]))"
    },
  ]

  total_panels = [for index, total in local.totals : {
    type    = "stat"
    title   = total.title
    gridPos = { x = 6 * index, y = 0, w = 6, h = 4 }
    # count() of nothing gives no series, so without vector(0) the panel would show "No data".
    targets = [{ refId = "A", expr = "${total.expr} or vector(0)", instant = true }]
    fieldConfig = { defaults = { thresholds = {
      mode  = "absolute"
      steps = [{ color = "green", value = null }, { color = total.alarming ? "red" : "green", value = 1 }]
    } } }
  }]

  graph_panels = [for index, graph in local.graphs : {
    type        = "timeseries"
    title       = graph.title
    gridPos     = { x = 12 * (index % 2), y = 4 + 8 * floor(index / 2), w = 12, h = 8 }
    targets     = [{ refId = "A", expr = graph.expr, legendFormat = "__auto" }]
    fieldConfig = { defaults = { unit = graph.unit, min = 0 } }
  }]

  filters = [for label, title in { namespace = "Argo CD namespace", project = "Project" } : {
    type       = "query"
    name       = label
    label      = title
    datasource = local.datasource
    query      = "label_values(argocd_app_info, ${label})"
    refresh    = 2 # When the time range changes.
    multi      = true
    includeAll = true
    current    = { text = "All", value = "$__all" }
  }]

  dashboard = {
    uid           = "LCAgc9rWz"
    title         = "Argo CD"
    tags          = ["argocd"]
    schemaVersion = 39
    refresh       = "1m"
    time          = { from = "now-6h", to = "now" }
    templating = {
      list = concat([{ type = "datasource", name = "datasource", label = "Data source", query = "prometheus" }], local.filters)
    }
    panels = [
      for index, panel in concat(local.total_panels, local.graph_panels) :
      merge(panel, { id = index + 1, datasource = local.datasource })
    ]
  }
}
