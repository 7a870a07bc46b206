module "security_floor" {
  source = "./modules/security-floor"

  values = module.values.merged
  # The chart's NAME-VERSION, which is also how `helm pull` names an archive. It is empty for a wrapper chart,
  # whose own version says nothing about Argo CD's.
  chart_package = local.values_key != null ? "" : try(
    "${local.chart_source.chart}-${local.chart_source.version}",
    trimsuffix(basename(local.chart_source.archive), ".tgz"),
    "",
  )
}
