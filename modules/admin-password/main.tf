# Writes the admin password whenever the given one changes, and at no other time.

resource "time_static" "changed" {
  triggers = { password = sha256(jsonencode([var.hash, var.mtime])) }
}

locals {
  given_mtime = coalesce(var.mtime, time_static.changed.rfc3339)
  # The password's time is never later than now, because Argo CD refuses every session while it is in the
  # future.
  mtime = timecmp(local.given_mtime, time_static.changed.rfc3339) < 0 ? local.given_mtime : time_static.changed.rfc3339
}

resource "kubernetes_secret_v1_data" "this" {
  count = var.enabled ? 1 : 0

  metadata {
    name      = var.secret_name
    namespace = var.namespace
  }
  data = sensitive({
    "admin.password"      = trimspace(var.hash)
    "admin.passwordMtime" = local.mtime
  })
  field_manager = "argocd-stack-${var.owner}-admin"
  force         = true

  lifecycle {
    # A password that was changed through Argo CD stays, because the old one may have leaked.
    ignore_changes       = [data]
    replace_triggered_by = [time_static.changed]
  }
}
