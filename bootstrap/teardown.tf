# A destroy first stops Argo CD's controller, so that no finalizer deletes users' workloads.

module "helper_pod" {
  source = "../modules/helper-pod"

  global        = module.values.merged.global
  default_image = module.defaults.image
}

# This release runs the teardown in its pre-delete hooks. It is created after the install, which has then shown
# that the hooks' image can run.
resource "helm_release" "teardown" { # If another operation is in progress, run `argocd-stack recover`.
  name      = "argocd-teardown"
  namespace = local.namespace
  chart     = "${path.module}/../charts/teardown"
  version   = local.chart_version
  values = [yamlencode({
    pod           = local.pod
    removesSecret = var.secrets_in_state
    clusterRoles  = local.first_install.cluster_roles
    apiClient     = filebase64("${path.module}/../charts/handover/files/kubernetes-api.sh")
    # The provider does not notice a changed template, so this digest makes it a changed value.
    chartDigest = sha1(join("", [for name in fileset(path.module, "../charts/teardown/**") : filesha1("${path.module}/${name}")]))
  })]

  timeout                    = 180
  wait                       = false
  upgrade_install            = true
  max_history                = 2
  disable_openapi_validation = true

  depends_on = [terraform_data.installed]
}

# The teardown hooks do nothing while the key inUse exists. A destroy removes it before they run. Replacing only
# their release leaves it, so Argo CD keeps running then.
resource "kubernetes_config_map_v1_data" "in_use" {
  metadata {
    name      = "argocd-teardown"
    namespace = helm_release.teardown.namespace
  }
  data          = { inUse = "since ${helm_release.teardown.metadata.first_deployed}" }
  field_manager = "argocd-stack-teardown"
  force         = true
}
