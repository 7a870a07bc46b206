module "applications" {
  source = "./modules/applications"

  namespace     = local.namespace
  objects       = module.application_objects.objects
  chart_version = local.chart_version

  depends_on = [helm_release.verdict]
}
