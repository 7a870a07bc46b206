resource "random_password" "admin" {
  length  = var.secrets_in_state ? 24 : local.label_length
  special = false
}

locals {
  # nonsensitive() reveals only whether a hash was given, not the hash.
  admin_password_given = nonsensitive(var.admin_password_hash != null) || module.values.sets_admin_password

  # An adopted install keeps its admin password until the caller gives a different hash than at the adoption.
  admin_given_digest   = sha256(jsonencode([var.admin_password_hash, module.values.admin_password]))
  admin_password_found = nonsensitive(local.found.admin_hash != "" ? local.found.admin_given == local.admin_given_digest : false)

  # The password in clear text, or "" if we have only its hash. An adopted password is known only if
  # argocd-initial-admin-secret still held it.
  admin_password = local.admin_password_given ? "" : local.admin_password_found ? local.found.admin_password : random_password.admin.result
}

module "admin_password" {
  source = "../modules/admin-password"

  enabled     = var.secrets_in_state
  namespace   = helm_release.secrets.namespace
  secret_name = module.secrets_status.secret_name
  owner       = "bootstrap"
  hash        = local.admin_password_found ? local.found.admin_hash : coalesce(module.values.admin_password.hash, var.admin_password_hash, random_password.admin.bcrypt_hash)
  mtime       = local.admin_password_found ? try(timeadd(local.found.admin_mtime, "0s"), null) : module.values.admin_password.mtime
}

# The Secret that `argocd admin initial-password` reads. It exists even when empty: whether a hash is given may
# be unknown at plan time, so that cannot decide a count.
resource "kubernetes_secret_v1" "initial_admin_password" {
  count = local.writers

  metadata {
    name      = "argocd-initial-admin-secret"
    namespace = local.namespace
  }
  data = { for key in ["password"] : key => local.admin_password if nonsensitive(sensitive(local.admin_password != "")) }
}
