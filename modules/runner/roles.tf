# The further roles that the user names.

locals {
  cluster_roles = toset([for entry in var.roles : entry.cluster_role if entry.namespace == null])

  namespaced_roles = {
    for entry in distinct(var.roles) : "${entry.namespace}/${entry.role == null ? "ClusterRole/${entry.cluster_role}" : "Role/${entry.role}"}" => {
      namespace = entry.namespace
      kind      = entry.role == null ? "ClusterRole" : "Role"
      name      = coalesce(entry.role, entry.cluster_role)
    } if entry.namespace != null
  }
}

# A binding's name holds the runner's namespace, so that two runners can have the same role.
resource "kubernetes_cluster_role_binding_v1" "named" {
  for_each = local.cluster_roles

  metadata {
    name = "${local.name}:${local.namespace}:${each.key}"
  }

  role_ref {
    api_group = "rbac.authorization.k8s.io"
    kind      = "ClusterRole"
    name      = each.key
  }

  subject {
    kind      = "ServiceAccount"
    name      = kubernetes_service_account_v1.runner.metadata[0].name
    namespace = local.namespace
  }
}

resource "kubernetes_role_binding_v1" "named" {
  for_each = local.namespaced_roles

  metadata {
    name      = "${local.name}:${local.namespace}:${lower(each.value.kind)}:${each.value.name}"
    namespace = each.value.namespace
  }

  role_ref {
    api_group = "rbac.authorization.k8s.io"
    kind      = each.value.kind
    name      = each.value.name
  }

  subject {
    kind      = "ServiceAccount"
    name      = kubernetes_service_account_v1.runner.metadata[0].name
    namespace = local.namespace
  }
}
