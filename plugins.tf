# The repo server's plugin sidecars. They are added after the merge with helm_values, so that they stand beside
# the caller's own sidecars.

module "plugins" {
  source = "./modules/plugins"

  values           = merge(module.values.merged, module.settings.dashboard_values)
  enabled          = { kustomized_helm = var.kustomized_helm_cmp_enabled, helmfile = var.helmfile_cmp_enabled }
  resources        = { kustomized_helm = module.sizes.resources.kustomized_helm_cmp, helmfile = module.sizes.resources.helmfile_cmp }
  image_mirror     = var.image_mirror
  helmfile_version = var.helmfile_cmp_version
  helmfile_env     = var.helmfile_cmp_env_variables
  age_key          = var.helmfile_cmp_age_key
}

resource "kubernetes_secret_v1" "helmfile_cmp" {
  count = var.helmfile_cmp_enabled ? local.writers : 0

  metadata {
    name      = module.plugins.secret_name
    namespace = local.namespace
    labels    = { "app.kubernetes.io/part-of" = "argocd" }
  }
  data = module.plugins.secret_data

  depends_on = [terraform_data.bootstrapped]
}

locals {
  # The sidecar's secrets, for the repo server's checksum. With none the list is empty, so that the handover
  # adds no checksum and does not replace the repo server.
  plugin_secrets = [
    for data in [module.plugins.secret_data] : data
    if var.helmfile_cmp_enabled && nonsensitive(length(data) > 0)
  ]
}
