resource "helm_release" "objects" { # If another operation is in progress, run `argocd-stack recover`.
  count = length(keys(var.objects)) > 0 ? 1 : 0

  name      = "argocd-applications"
  namespace = var.namespace
  chart     = "${path.module}/../../charts/applications"
  version   = var.chart_version
  values    = [yamlencode({ objects = var.objects })]

  wait                       = false
  upgrade_install            = true
  take_ownership             = true
  max_history                = 2
  disable_openapi_validation = true
}
