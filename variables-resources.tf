# An object type would drop a misspelt key in silence. So this input takes any value, and modules/sizes gives it its
# type and defaults.
variable "resources" {
  description = "By component, `requests` and `limits`, each with `cpu` and `memory`. No limit is set by default. The components, with their default requests, are `controller` (500m, 512Mi), `redis` (200m, 256Mi), `repo_server` (200m, 128Mi), `server` (50m, 128Mi), and `application_set`, `notifications`, `kustomized_helm_cmp` and `helmfile_cmp` (100m, 128Mi each)."
  type        = any
  default     = {}
  nullable    = false

  validation {
    condition = alltrue([
      for amount in flatten([
        for path in setproduct(local.sized_components, ["requests", "limits"], ["cpu", "memory"]) :
        try(var.resources[path[0]][path[1]][path[2]], null)
      ]) : amount == null || can(regex("^[0-9]*\\.?[0-9]+([mkMGTPE]|[KMGTPE]i|e[0-9]+)?$", amount))
    ])
    error_message = "resources holds an amount that is not a Kubernetes quantity. Write CPU as \"500m\" or \"2\", and memory as \"512Mi\" or \"1Gi\"."
  }
}

module "sizes" {
  source    = "./modules/sizes"
  resources = var.resources
}

locals {
  sized_components = ["application_set", "controller", "helmfile_cmp", "kustomized_helm_cmp", "notifications", "redis", "repo_server", "server"]

  # The path of each key that is not read. Whatever lies below such a key is not reported again.
  unread_resources = nonsensitive(sensitive(flatten([
    for component in try(keys(var.resources), []) : contains(local.sized_components, component) ? flatten([
      for kind in try(keys(var.resources[component]), []) : contains(["requests", "limits"], kind) ? [
        for name in try(keys(var.resources[component][kind]), []) : "${component}.${kind}.${name}" if !contains(["cpu", "memory"], name)
      ] : ["${component}.${kind}"]
    ]) : [component]
  ])))
}

check "resources_keys_are_known" {
  assert {
    condition     = can(length([[0][length(local.unread_resources) == 0 ? 0 : 1]]))
    error_message = "resources has keys that have no effect: ${join(", ", local.unread_resources)}. It takes ${join(", ", local.sized_components)}, each with requests and limits, which take cpu and memory. Give other amounts in helm_values."
  }
}
