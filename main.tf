# The handover: Terraform gives Argo CD its own Application and waits, through the Kubernetes API only.

locals {
  # Of every chart here, for good. Without it, upgrade_install would need the cluster at plan time.
  chart_version = "1.0.0"

  namespace       = coalesce(var.namespace, var.argocd_namespace, "argocd")
  timeout_seconds = tonumber(regex("^[0-9]+", var.handover_timeout)) * { s = 1, m = 60, h = 3600 }[substr(var.handover_timeout, -1, 1)]

  # An install with neither cluster roles nor CRDs may be made by an identity that has only the namespace.
  # The index fails only for a value that is known to be false, so one that is unknown counts as on.
  cluster_wide = anytrue([
    for switch in [try(module.values.merged.createClusterRoles, true), try(module.values.merged.crds.install, true)] :
    can(length([index([true], try(tostring(switch), "") != "false")]))
  ])

  autosync = {
    for key, value in var.app_autosync : { allow_empty = "allowEmpty", prune = "prune", self_heal = "selfHeal" }[key] => value
    if value != null
  }
}

# The bootstrap's outputs wait for its install. Until this exists, nothing here reads the cluster.
resource "terraform_data" "bootstrapped" {
  depends_on = [var.server_secretkey, var.accounts_pipeline_tokens]
}

resource "terraform_data" "dependencies" {
  triggers_replace = var.dependency_ids
}

module "drift" {
  source = "./modules/drift"

  namespace    = local.namespace
  cluster_wide = local.cluster_wide
  chart_values = local.application_values

  depends_on = [terraform_data.bootstrapped]
}

resource "helm_release" "handover" { # If another operation is in progress, run `argocd-stack recover`.
  name      = "argocd-handover"
  namespace = local.namespace
  chart     = "${path.module}/charts/handover"
  version   = local.chart_version

  # Separate documents, so that a plan shows the known ones.
  values = [
    yamlencode({
      application = {
        labels    = merge({ application = "argocd", cluster = "in-cluster" }, var.argocd_labels)
        project   = var.argocd_project
        source    = local.application_source
        automated = local.autosync
      }
      chartServer    = { revision = local.serves_chart ? local.chart_revision : "" }
      pod            = module.helper_pod.values
      argocdPolicies = module.official_chart.network_policies
      wait           = { timeoutSeconds = local.timeout_seconds }
      # The provider does not notice a changed template.
      chartDigest = sha1(join("", [for name in fileset(path.module, "charts/handover/**") : filesha1("${path.module}/${name}")]))
    }),
    yamlencode({ application = { values = local.application_values } }),
    yamlencode({
      application = { checksums = local.secret_checksums }
      wait = {
        redisChecksum = local.redis_checksum
        # Enough to catch a wrong key, too short to help guess one.
        keyFingerprint   = nonsensitive(substr(sha256(var.server_secretkey), 0, 4))
        pipelineTokenIds = jsondecode(nonsensitive(var.accounts_pipeline_tokens))[*].id
      }
    }),
    yamlencode({ wait = { attempt = module.drift.attempt } }),
  ]

  wait                       = false
  upgrade_install            = true
  max_history                = 3
  disable_openapi_validation = true
  # The old module's Application and AppProject are changed in place.
  take_ownership = var.adopt != null

  lifecycle {
    ignore_changes = [take_ownership]
  }

  depends_on = [
    kubernetes_config_map_v1.chart,
    kubernetes_secret_v1.helmfile_cmp,
    kubernetes_secret_v1_data.argocd,
    module.admin_password,
    module.secrets,
    module.token_lists,
    terraform_data.dependencies,
  ]
}

# Waiting and judging are two releases: a failed hook cannot say why it failed, but a failed render can.
resource "helm_release" "wait" { # If another operation is in progress, run `argocd-stack recover`.
  name      = "argocd-handover-wait"
  namespace = local.namespace
  chart     = "${path.module}/charts/handover-wait"
  version   = local.chart_version
  values = [yamlencode({
    revision = tostring(helm_release.handover.metadata.revision)
    # A replaced release starts at revision 1 again.
    deployed = helm_release.handover.metadata.last_deployed
  })]

  # The timer Job ends the wait first.
  timeout                    = local.timeout_seconds + 60
  wait                       = false
  upgrade_install            = true
  max_history                = 2
  disable_openapi_validation = true
}

resource "helm_release" "verdict" { # If another operation is in progress, run `argocd-stack recover`.
  name      = "argocd-handover-verdict"
  namespace = local.namespace
  chart     = "${path.module}/charts/handover-verdict"
  version   = local.chart_version
  values    = concat(helm_release.wait.values, [yamlencode({ clusterWide = local.cluster_wide })])

  wait                       = false
  upgrade_install            = true
  max_history                = 2
  disable_openapi_validation = true
}

resource "terraform_data" "first_namespace" {
  input = local.namespace

  lifecycle {
    ignore_changes = [input]

    postcondition {
      condition     = self.input == local.namespace
      error_message = "The handover was made with namespace = \"${self.input}\". Changing it would delete the Application and this module's Secrets, and leave Argo CD where it is: set it back. To move Argo CD, destroy both modules first."
    }
  }

  # Recorded only once there is something to lose, so that a first apply with a wrong namespace can be corrected.
  depends_on = [helm_release.handover]
}

resource "terraform_data" "handed_over" {
  depends_on = [helm_release.verdict]
}
