# The namespace and the ServiceAccount with which `argocd-stack` runs OpenTofu as Jobs.

locals {
  # The CLI starts Jobs only where it finds a ServiceAccount of this name.
  name      = "argocd-stack-runner"
  namespace = kubernetes_namespace_v1.runner.metadata[0].name
}

resource "kubernetes_namespace_v1" "runner" {
  metadata {
    name   = var.namespace
    labels = { "pod-security.kubernetes.io/enforce" = "restricted" }
  }
}

resource "kubernetes_service_account_v1" "runner" {
  metadata {
    name        = local.name
    namespace   = local.namespace
    annotations = var.service_account_annotations
  }

  dynamic "image_pull_secret" {
    for_each = var.image_pull_secrets
    content {
      name = image_pull_secret.value
    }
  }
}

# These are the calls of OpenTofu's Kubernetes backend, which keeps the state and the saved plans.
resource "kubernetes_role_v1" "backend" {
  metadata {
    name      = local.name
    namespace = local.namespace
  }

  rule {
    api_groups = [""]
    resources  = ["secrets"]
    verbs      = ["get", "list", "create", "update", "delete"]
  }

  rule {
    api_groups = ["coordination.k8s.io"]
    resources  = ["leases"]
    verbs      = ["get", "create", "update", "delete"]
  }
}

resource "kubernetes_role_binding_v1" "backend" {
  metadata {
    name      = local.name
    namespace = local.namespace
  }

  role_ref {
    api_group = "rbac.authorization.k8s.io"
    kind      = "Role"
    name      = kubernetes_role_v1.backend.metadata[0].name
  }

  subject {
    kind      = "ServiceAccount"
    name      = kubernetes_service_account_v1.runner.metadata[0].name
    namespace = local.namespace
  }
}
