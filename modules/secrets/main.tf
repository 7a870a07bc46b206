locals {
  secrets = nonsensitive(var.secrets)
}

resource "kubernetes_secret_v1" "this" {
  for_each = toset(keys(local.secrets))

  metadata {
    name        = each.key
    namespace   = var.namespace
    labels      = local.secrets[each.key].labels
    annotations = local.secrets[each.key].annotations
  }

  type = local.secrets[each.key].type
  data = sensitive(local.secrets[each.key].data)

  # The service account may come from the chart, which is installed after its Secrets.
  wait_for_service_account_token = false
}
