# No route to the internet: images come from a private registry, and the chart from this module.

# The pull Secret must exist before the first pod, so the namespace is made here.
resource "kubernetes_namespace_v1" "argocd" {
  metadata {
    name   = "argocd"
    labels = { "pod-security.kubernetes.io/enforce" = "restricted" }
  }
}

resource "kubernetes_secret_v1" "registry" {
  metadata {
    name      = "registry"
    namespace = kubernetes_namespace_v1.argocd.metadata[0].name
  }
  type = "kubernetes.io/dockerconfigjson"
  data = {
    ".dockerconfigjson" = jsonencode({
      auths = { (split("/", var.image_mirror)[0]) = { auth = base64encode("${var.registry_username}:${var.registry_password}") } }
    })
  }
}

module "argocd" {
  source  = "../.."
  install = true

  hostname = "argocd.example.com"
  ingress  = { class = "traefik" }

  namespace        = kubernetes_namespace_v1.argocd.metadata[0].name
  create_namespace = false

  admin_enabled = true

  image_mirror       = var.image_mirror
  image_pull_secrets = [kubernetes_secret_v1.registry.metadata[0].name]
}
