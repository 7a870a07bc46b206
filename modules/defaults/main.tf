# The chart values that the bootstrap and the root module share. Every key is an official one.

locals {
  bundled_version = yamldecode(file("${path.module}/../../charts/argocd/Chart.yaml")).appVersion
  image_tag       = var.argocd_version == null ? local.bundled_version : "v${trimprefix(var.argocd_version, "v")}"
  mirror          = var.image_mirror == null ? null : trimsuffix(var.image_mirror, "/")
  image           = "${coalesce(local.mirror, "quay.io")}/argoproj/argocd"

  settings = {
    dex = { enabled = false }
    global = {
      # The official chart has this off before version 10.
      networkPolicy = { create = true }
      # runAsNonRoot is left out, because it would stop users' own init containers that run as root.
      securityContext = { seccompProfile = { type = "RuntimeDefault" } }
    }
    configs = {
      # TLS ends at the ingress.
      params = { "server.insecure" = true }
      cm = {
        "accounts.pipeline"                                        = "apiKey"
        "resource.customizations.health.argoproj.io_Application"   = file("${path.module}/health/application.lua")
        "resource.customizations.health.networking.k8s.io_Ingress" = file("${path.module}/health/ingress.lua")
      }
      rbac = {
        scopes           = var.rbac.scopes
        "policy.default" = var.rbac.policy_default
        "policy.csv"     = local.policy
        # The pipeline's grant has a key of its own, so that replacing policy.csv cannot lock Terraform out.
        "policy.pipeline.csv" = local.pipeline_policy
      }
    }
  }

  # An input that is unknown until apply counts as set, so that the layers are known at plan time.
  has_version = can(length([trimspace(var.argocd_version)]))
  has_mirror  = can(length([trimspace(var.image_mirror)]))

  # Each part is a list of zero or one layer, because a conditional needs both branches to have the same type.
  images = concat(
    [for _ in range(var.bundled_chart || local.has_version ? 1 : 0) : { global = { image = { tag = local.image_tag } } }],
    [for _ in range(length(var.image_pull_secrets) > 0 ? 1 : 0) : {
      global = { imagePullSecrets = [for name in var.image_pull_secrets : { name = name }] }
    }],
    [for _ in range(local.has_mirror ? 1 : 0) : {
      global = { image = { repository = local.image } }
      redis  = { image = { repository = "${local.mirror}/library/redis" } }
      redis-ha = {
        image   = { repository = "${local.mirror}/library/redis" }
        haproxy = { image = { repository = "${local.mirror}/library/haproxy" } }
      }
    }],
  )
}
