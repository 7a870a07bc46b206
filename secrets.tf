# Secrets go from here straight into Kubernetes. With secrets_in_state = false, there are none to write.

locals {
  # The `count` of each resource that writes a secret.
  writers = var.secrets_in_state ? 1 : 0

  argocd_secret_data = sensitive(merge(module.settings.oidc_secret_data, module.values.argocd_secret_data))
}

module "secrets_mode" {
  source = "./modules/secrets-mode"

  in_state = var.secrets_in_state
  adopting = var.adopt != null
  first_id = terraform_data.origin.id
}

resource "kubernetes_secret_v1_data" "argocd" {
  count = local.writers

  metadata {
    name      = module.secrets_status.secret_name
    namespace = local.namespace
  }
  data          = local.argocd_secret_data
  field_manager = "argocd-stack-final"
  force         = true

  depends_on = [terraform_data.bootstrapped, terraform_data.inputs_checked]
}

module "secrets" {
  source = "./modules/secrets"

  namespace = local.namespace
  secrets   = module.values.secrets

  depends_on = [
    terraform_data.bootstrapped,
    terraform_data.inputs_checked,
    local.named_secrets,
    data.kubernetes_secret_v1.bootstrap_cluster,
    data.kubernetes_secret_v1.edited_cluster,
  ]
}

module "admin_password" {
  source = "./modules/admin-password"
  count  = module.values.sets_admin_password ? 1 : 0

  namespace   = local.namespace
  secret_name = module.secrets_status.secret_name
  owner       = "final"
  hash        = module.values.admin_password.hash
  mtime       = module.values.admin_password.mtime

  depends_on = [terraform_data.bootstrapped]
}
