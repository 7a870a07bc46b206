# Where Argo CD reads its chart. The bundled one and an archive are served from inside the cluster.

locals {
  # The input without its null entries. An entry that is unknown until apply stays.
  chart_source  = { for key, value in merge({}, var.chart_source) : key => value if can(length([trimspace(value)])) }
  bundled_chart = var.chart_source == null
  serves_chart  = !contains(keys(local.chart_source), "repository")

  bundled_directory = "${path.module}/charts/argocd"
  chart_files = local.bundled_chart ? {
    for name in fileset(local.bundled_directory, "**") :
    "file.${replace(name, "/", "__")}" => filebase64("${local.bundled_directory}/${name}")
  } : { for key, file in local.chart_source : "chart.tgz" => filebase64(file) if key == "archive" }
  chart_revision = "chart-${substr(sha256(jsonencode(local.chart_files)), 0, 16)}"

  application_source = local.serves_chart ? tomap({
    repoURL        = "git://argocd-chart-server.${local.namespace}.svc/argocd.git"
    path           = "chart"
    targetRevision = local.chart_revision
    }) : contains(keys(local.chart_source), "path") ? tomap({
    repoURL        = local.chart_source.repository
    path           = local.chart_source.path
    targetRevision = var.target_revision
    }) : tomap({
    # Argo CD takes a chart repository with no scheme as an OCI registry.
    repoURL        = trimprefix(local.chart_source.repository, "oci://")
    chart          = local.chart_source.chart
    targetRevision = local.chart_source.version
  })
}

resource "kubernetes_config_map_v1" "chart" {
  count = local.serves_chart ? 1 : 0

  metadata {
    name      = "argocd-chart"
    namespace = local.namespace
  }
  data = { revision = local.chart_revision }
  # The chart is no secret. It is marked sensitive only to keep pages of base64 out of plans.
  binary_data = sensitive(local.chart_files)

  depends_on = [terraform_data.bootstrapped]
}

check "target_revision_is_used" {
  assert {
    condition     = var.target_revision == null || contains(keys(local.chart_source), "path")
    error_message = "target_revision (${jsonencode(var.target_revision)}) has no effect: it applies only to a chart_source in Git. Remove it. The module's ref pins the bundled chart, and argocd_version pins Argo CD."
  }
}
