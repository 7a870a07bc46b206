# Secrets go from here straight into Kubernetes. The Application gets only salted checksums.

locals {
  argocd_secret_data = sensitive(merge(module.settings.oidc_secret_data, module.values.argocd_secret_data))

  # If argocd-secret was deleted, the provider does not notice that our keys went with it. timestamp() then
  # makes the Secret's name unknown, which replaces the resources that use it, and so writes the keys again. A
  # replacement first deletes the keys, so a Secret that cannot be read until apply is assumed to exist.
  argocd_secret_exists = nonsensitive(sensitive(can(length([keys(data.kubernetes_secret_v1.argocd.data)[0]]))))
  argocd_secret_name   = local.argocd_secret_exists ? "argocd-secret" : "argocd-secret${substr(timestamp(), 0, 0)}"
}

resource "kubernetes_secret_v1_data" "argocd" {
  metadata {
    name      = local.argocd_secret_name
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

  depends_on = [terraform_data.bootstrapped, data.kubernetes_secret_v1.this_cluster]
}

module "admin_password" {
  source = "./modules/admin-password"
  count  = module.values.sets_admin_password ? 1 : 0

  namespace   = local.namespace
  secret_name = local.argocd_secret_name
  owner       = "final"
  hash        = module.values.admin_password.hash
  mtime       = module.values.admin_password.mtime

  depends_on = [terraform_data.bootstrapped]
}

# Without a salt, a reader of the Application could test guesses against a checksum.
resource "random_password" "checksum_salt" {
  length  = 32
  special = false
}

# The salt is also stored in the cluster. Otherwise a rebuilt state would get a new salt, and the new checksums
# would replace pods.
resource "kubernetes_secret_v1_data" "checksum_salt" {
  metadata {
    name      = local.argocd_secret_name
    namespace = local.namespace
  }
  data          = sensitive({ (local.salt_key) = local.salt })
  field_manager = "argocd-stack-final-salt"
  force         = true
}

data "kubernetes_secret_v1" "argocd" {
  metadata {
    name      = "argocd-secret"
    namespace = local.namespace
  }

  depends_on = [terraform_data.bootstrapped]
}

data "kubernetes_secret_v1" "redis" {
  metadata {
    # The bootstrap's output is unknown while it writes this Secret, which puts off this read until the apply.
    name      = nonsensitive(sensitive("argocd-redis${substr(local.pipeline_tokens, 0, 0)}"))
    namespace = local.namespace
  }

  depends_on = [terraform_data.bootstrapped]
}

locals {
  salt_key = "argocd-stack.salt"
  salt     = sensitive(lookup(coalesce(data.kubernetes_secret_v1.argocd.data, {}), local.salt_key, random_password.checksum_salt.result))

  # A checksum of the Redis password. Redis and its clients must restart together when it changes, so the wait
  # Job gets it and restarts them. In a pod template it would start separate rollouts.
  redis_checksum = nonsensitive(sha256(jsonencode([local.salt, try(data.kubernetes_secret_v1.redis.data.auth, "")])))

  secret_names = nonsensitive(keys(module.values.secrets))

  # Component => the secrets that its pods read once, at start.
  read_at_start = {
    server         = [local.server_secretkey, local.argocd_secret_data]
    applicationSet = [for key, secret in module.values.argocd_secret_data : secret if startswith(key, "webhook.")]
    repoServer     = concat(local.plugin_secrets, [for name in local.secret_names : module.values.secrets[name].data if name == "argocd-repo-server-tls"])
    global         = [for name in local.secret_names : module.values.secrets[name].data if can(regex("^argocd-(external-)?redis", name))]
  }
  checksum_annotations = {
    for component, secrets in local.read_at_start :
    component => { "checksum/${component}-secrets" = nonsensitive(sha256(jsonencode([local.salt, secrets]))) }
    if length(secrets) > 0
  }
  # The same annotations as Helm parameters of the Application.
  secret_checksums = merge([
    for component, annotations in local.checksum_annotations : {
      for name, checksum in annotations : join(".", compact([local.values_key, component, "podAnnotations", name])) => checksum
    }
  ]...)
}
