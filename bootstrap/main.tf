resource "terraform_data" "first_namespace" {
  input = { name = var.namespace, created = var.create_namespace, planned_at = plantimestamp() }

  lifecycle {
    ignore_changes = [input]

    postcondition {
      condition     = self.input.name == var.namespace && self.input.created == var.create_namespace
      error_message = "Argo CD was installed with namespace = \"${self.input.name}\" and create_namespace = ${self.input.created}. Changing either would delete its Secrets or its Applications: set them back. To move Argo CD, destroy it first."
    }
  }

  # The namespace is recorded only once argocd-secret exists, so that an apply that fails earlier can be
  # corrected.
  depends_on = [helm_release.secrets]
}

resource "kubernetes_namespace_v1" "this" {
  count = var.create_namespace ? 1 : 0

  metadata {
    name = var.namespace
  }

  lifecycle {
    # Platforms and admission controllers add their own labels and annotations to namespaces.
    ignore_changes = [metadata[0].labels, metadata[0].annotations]
  }
}

locals {
  # The version of all charts in this repository. Never change it, or plans of existing installs will fail. The
  # releases name it because upgrade_install would otherwise ask the cluster for it during the plan.
  chart_version = "1.0.0"

  timeout_seconds = tonumber(regex("^[0-9]+", var.install_timeout)) * { s = 1, m = 60, h = 3600 }[substr(var.install_timeout, -1, 1)]

  namespace = var.create_namespace ? kubernetes_namespace_v1.this[0].metadata[0].name : var.namespace
}

module "defaults" {
  source = "../modules/defaults"

  bundled_chart      = true
  argocd_version     = var.argocd_version
  image_mirror       = var.image_mirror
  image_pull_secrets = var.image_pull_secrets
}

module "values" {
  source = "../modules/values"

  namespace     = var.namespace
  defaults      = module.defaults.layers
  helm_values   = var.helm_values
  bundled_chart = true
  bootstrap     = true

  secrets_in_state      = var.secrets_in_state
  keeps_working_secrets = var.secrets_in_state
}

module "plugins" {
  source = "../modules/plugins"

  values       = module.values.merged
  enabled      = { kustomized_helm = var.kustomized_helm_cmp_enabled, helmfile = var.helmfile_cmp_enabled }
  image_mirror = var.image_mirror
}

resource "helm_release" "bootstrap" { # If another operation is in progress, run `argocd-stack recover`.
  # An adopted Argo CD is already installed, so the chart renders nothing under this other name.
  name      = local.adopting ? "argocd-adopted" : "argocd"
  namespace = local.namespace
  chart     = "${path.module}/../charts/argocd"
  version   = local.chart_version
  values    = concat(local.first_install.values, [yamlencode({ bootstrapFor = "argocd", firstInstall = { plannedAt = plantimestamp() } })])
  timeout   = local.timeout_seconds

  # This lets an apply continue after a failed first install. It cannot overwrite an Argo CD that manages
  # itself, because the chart refuses that.
  upgrade_install = true
  # A new install must take over the CRDs: they outlive a destroy, and the handover has removed Helm's ownership
  # labels from them. The chart refuses to take objects that an Argo CD in another namespace uses.
  take_ownership             = true
  disable_openapi_validation = true

  lifecycle {
    # From the handover on, these objects are Argo CD's, so every argument but `chart` is ignored. That path must
    # follow the module, since the provider loads it at every plan. A new path makes Helm upgrade the release,
    # and the chart then renders each object as the cluster has it (_first-install.tpl).
    ignore_changes = [name, namespace, version, values, timeout, upgrade_install, take_ownership, disable_openapi_validation]
  }

  depends_on = [
    kubernetes_secret_v1.redis,
    kubernetes_secret_v1_data.argocd,
    kubernetes_secret_v1_data.from_helm_values,
    module.admin_password,
    module.secrets,
    module.token_lists,
  ]
}

# The projects have a release of their own, because they need the CRDs first and, unlike the install, must
# follow later changes to their input.
resource "helm_release" "projects" { # If another operation is in progress, run `argocd-stack recover`.
  # This release exists even with no projects. The chart's check that a removed project is unused runs only on
  # an upgrade, and an uninstall would skip it. `count = 1` keeps the address [0] that states have.
  count = 1

  name      = "argocd-projects"
  namespace = helm_release.bootstrap.namespace
  chart     = "${path.module}/../charts/projects"
  version   = local.chart_version
  values = concat(
    [yamlencode({ projects = local.projects })],
    [for names in [local.first_install.moved_projects] : yamlencode({ moved = names }) if length(names) > 0],
  )
  wait            = false
  upgrade_install = true
  max_history     = 3
  take_ownership  = local.adopting

  lifecycle {
    ignore_changes = [take_ownership]
  }
}

resource "terraform_data" "installed" {
  lifecycle {
    # An id is unknown only while its resource is new. No plain plan reads argocd-secret, so it cannot know the key.
    postcondition {
      condition     = local.adopting || can(length([[][length(self.id)]])) || !can(length([[][length(terraform_data.found.id)]]))
      error_message = "The state has lost terraform_data.found, which remembers the credentials in use, and applying could replace them. Nothing was changed. Run `argocd-stack adopt` in this directory."
    }
  }

  depends_on = [helm_release.bootstrap, helm_release.projects]
}
