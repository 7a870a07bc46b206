locals {
  labels = { "app.kubernetes.io/part-of" = "argocd" }
}

# argocd-secret is created empty and then written key by key, since Argo CD and the root module write to it
# too.
resource "kubernetes_secret_v1" "argocd" {
  metadata {
    name      = "argocd-secret"
    namespace = local.namespace
    labels    = merge(local.labels, { "app.kubernetes.io/name" = "argocd-secret" })
  }

  lifecycle {
    ignore_changes = [data, metadata[0].labels, metadata[0].annotations]
  }
}

locals {
  # The name is taken from the id, which is unknown until the Secret is created. So whenever the Secret is
  # created again, every resource that writes keys to it is replaced and writes them again.
  argocd_secret_name = split("/", kubernetes_secret_v1.argocd.id)[1]
}

resource "kubernetes_secret_v1_data" "argocd" {
  metadata {
    name      = local.argocd_secret_name
    namespace = local.namespace
  }
  data          = sensitive({ "server.secretkey" = local.server_secretkey })
  field_manager = "argocd-stack-bootstrap"
  force         = true
}

resource "kubernetes_secret_v1_data" "from_helm_values" {
  metadata {
    name      = local.argocd_secret_name
    namespace = local.namespace
  }
  data = sensitive({
    for key, value in module.values.argocd_secret_data : key => local.adopting ? lookup(local.live["argocd-secret"], key, value) : value
  })
  field_manager = "argocd-stack-bootstrap-values"
  force         = true

  lifecycle {
    # These keys are written only once. Otherwise each apply would undo the root module's changes to them.
    ignore_changes = [data]
  }
}

resource "random_password" "redis" {
  length  = 32
  special = false
}

resource "kubernetes_secret_v1" "redis" {
  metadata {
    name      = "argocd-redis"
    namespace = local.namespace
    labels    = local.labels
  }
  data = { auth = coalesce(local.found.redis_password, random_password.redis.result) }
}

module "secrets" {
  source = "../modules/secrets"

  namespace = local.namespace
  secrets   = module.values.secrets
}
