resource "random_password" "admin" {
  length  = 24
  special = false
}

locals {
  # Inspects whether a hash is given, never the hash.
  admin_password_given = nonsensitive(var.admin_password_hash != null) || module.values.sets_admin_password
}

module "admin_password" {
  source = "../modules/admin-password"

  namespace   = local.namespace
  secret_name = local.argocd_secret_name
  owner       = "bootstrap"
  hash        = coalesce(module.values.admin_password.hash, var.admin_password_hash, random_password.admin.bcrypt_hash)
  mtime       = module.values.admin_password.mtime
}

# Where `argocd admin initial-password` looks. It has no count, as the hash may be unknown at plan.
resource "kubernetes_secret_v1" "initial_admin_password" {
  metadata {
    name      = "argocd-initial-admin-secret"
    namespace = local.namespace
  }
  data = { for key in ["password"] : key => random_password.admin.result if !local.admin_password_given }
}
