# Writes one Secret whose data is in no state and no plan. Users call this module. The root module must not, since
# it runs under versions that have no ephemeral values.

locals {
  labels = merge(
    var.labels,
    {
      # Argo CD resolves `$NAME:KEY` only in a Secret with this label.
      "app.kubernetes.io/part-of" = "argocd"
      # `argocd-stack backup` leaves out a Secret with this label. An apply does not rewrite the data of one that
      # exists, so a restored Secret would keep its old values.
      "app.kubernetes.io/managed-by" = "Terraform"
    },
    var.kind == "plain" ? {} : { "argocd.argoproj.io/secret-type" = var.kind },
  )
}

resource "kubernetes_secret_v1" "this" {
  metadata {
    name        = var.name
    namespace   = var.namespace
    labels      = local.labels
    annotations = var.annotations
  }

  # While the revision is at least 1, the provider does not read the data back into the state.
  data_wo          = var.data
  data_wo_revision = var.revision

  lifecycle {
    precondition {
      condition     = alltrue([for key, value in var.labels : local.labels[key] == value])
      error_message = "labels must leave out ${join(", ", [for key, value in var.labels : key if local.labels[key] != value])}, which this module sets."
    }
  }
}
