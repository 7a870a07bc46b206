# What `argocd-stack plan`, `apply` and `runs` need, and who has it.

locals {
  operator_rules = [
    { group = "batch", resource = "jobs", verbs = ["get", "list", "create", "patch", "delete"] },
    { group = "batch", resource = "cronjobs", verbs = ["get", "create", "patch", "delete"] },
    { group = "coordination.k8s.io", resource = "leases", verbs = ["list", "delete"] },
    { group = "", resource = "events", verbs = ["list"] },
    { group = "", resource = "pods", verbs = ["get", "list"] },
    { group = "", resource = "pods/log", verbs = ["get"] },
    { group = "", resource = "secrets", verbs = ["list", "delete"] },
    { group = "", resource = "serviceaccounts", verbs = ["get"] },
  ]

  operators = concat(
    [for name in var.operators.users : { kind = "User", name = name }],
    [for name in var.operators.groups : { kind = "Group", name = name }],
  )
}

resource "kubernetes_role_v1" "operator" {
  metadata {
    name      = "argocd-stack-operator"
    namespace = local.namespace
  }

  dynamic "rule" {
    for_each = local.operator_rules
    content {
      api_groups = [rule.value.group]
      resources  = [rule.value.resource]
      verbs      = rule.value.verbs
    }
  }
}

resource "kubernetes_role_binding_v1" "operator" {
  count = length(local.operators) > 0 ? 1 : 0

  metadata {
    name      = kubernetes_role_v1.operator.metadata[0].name
    namespace = local.namespace
  }

  role_ref {
    api_group = "rbac.authorization.k8s.io"
    kind      = "Role"
    name      = kubernetes_role_v1.operator.metadata[0].name
  }

  dynamic "subject" {
    for_each = local.operators
    content {
      api_group = "rbac.authorization.k8s.io"
      kind      = subject.value.kind
      name      = subject.value.name
    }
  }
}
