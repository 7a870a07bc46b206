# Taking over a running Argo CD, and stopping callers of devops-stack-module-argocd until they have.

locals {
  adopting = var.adopt != null
}

data "kubernetes_secret_v1" "live" {
  for_each = toset(concat(["argocd-secret"], local.adopting ? ["argocd-redis", "argocd-initial-admin-secret"] : []))

  metadata {
    # Unknown, and so not read, until argocd-secret exists.
    name      = "${each.key}${substr(local.argocd_secret_name, 0, 0)}"
    namespace = local.namespace
  }
}

locals {
  live = sensitive({ for name, secret in data.kubernetes_secret_v1.live : name => coalesce(secret.data, {}) })
}

# Tells a key that was replaced on purpose from one whose resource was lost and is created again.
resource "terraform_data" "key_generation" {
  lifecycle {
    replace_triggered_by = [random_password.argocd_server_secretkey.result]
  }
}

# The credentials that the install had when this state first met it. A key that is in use is kept
# with or without `adopt`, so that no loss of state replaces it.
resource "terraform_data" "found" {
  input = { adopted = local.adopting, rotation = var.server_secretkey_rotation, generation = terraform_data.key_generation.id }

  # Not in input, whose copy in output is not sensitive.
  triggers_replace = sensitive({
    key = lookup(
      local.live["argocd-secret"], "server.secretkey",
      var.server_secretkey_rotation == null ? random_password.argocd_server_secretkey.result : "",
    )
    admin_given    = local.admin_given_digest
    admin_hash     = local.adopting ? lookup(local.live["argocd-secret"], "admin.password", "") : ""
    admin_mtime    = local.adopting ? lookup(local.live["argocd-secret"], "admin.passwordMtime", "") : ""
    admin_password = local.adopting ? lookup(local.live["argocd-initial-admin-secret"], "password", "") : ""
    redis_password = local.adopting ? lookup(local.live["argocd-redis"], "auth", "") : ""
  })

  lifecycle {
    ignore_changes = [input, triggers_replace]
  }
}

locals {
  # Empty text for what was not found.
  found = sensitive(terraform_data.found.triggers_replace)

  # While adopting, the generation is unknown, and the plan must show that the key stays.
  key_is_replaced = local.adopting ? false : terraform_data.found.input.generation != terraform_data.key_generation.id
  found_key       = terraform_data.found.input.rotation != var.server_secretkey_rotation || local.key_is_replaced ? "" : local.found.key
}

# The old module has a resource at this address, without triggers.
resource "time_static" "iat" {
  triggers = { module = "argocd-stack" }

  lifecycle {
    ignore_changes = [triggers]

    postcondition {
      condition     = try(length(self.triggers), 0) > 0 || terraform_data.found.input.adopted
      error_message = "This state comes from devops-stack-module-argocd, and applying would uninstall its Argo CD. Nothing was changed. Run `argocd-stack adopt` in this directory: docs/migration.md has the steps."
    }
  }
}

# The old module's release. Terraform's error quotes the next line.
resource "helm_release" "argocd" { # A running Argo CD: run `argocd-stack adopt` first.
  count = 0

  name  = "argocd"
  chart = "${path.module}/../charts/argocd"

  lifecycle {
    prevent_destroy = true
  }

  # Where the check above fails, no destroy is planned: its diff would print the old values, key and all.
  depends_on = [time_static.iat]
}
