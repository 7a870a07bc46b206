# Writes the admin password whenever the given one changes, and at no other time.

resource "time_static" "changed" {
  triggers = { password = sha256(jsonencode([var.hash, var.mtime])) }
}

locals {
  given_mtime = coalesce(var.mtime, time_static.changed.rfc3339)
  # Argo CD refuses every session while this time is in the future.
  mtime = timecmp(local.given_mtime, time_static.changed.rfc3339) < 0 ? local.given_mtime : time_static.changed.rfc3339
}

resource "kubernetes_secret_v1_data" "this" {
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
    # A password changed through Argo CD may replace a leaked one: never put the old one back.
    ignore_changes       = [data]
    replace_triggered_by = [time_static.changed]
  }
}
