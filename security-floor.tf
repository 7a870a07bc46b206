module "security_floor" {
  source = "./modules/security-floor"

  values = module.values.merged
  # `helm pull` names an archive NAME-VERSION.tgz. A wrapper chart's own version says nothing of Argo CD's.
  chart_package = local.values_key != null ? "" : try(
    "${local.chart_source.chart}-${local.chart_source.version}",
    trimsuffix(basename(local.chart_source.archive), ".tgz"),
    "",
  )
}
