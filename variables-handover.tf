variable "argocd_project" {
  description = "The AppProject of the `argocd` Application. Null creates one named `argocd`."
  type        = string
  default     = null

  validation {
    condition     = var.argocd_project == null || can(regex("^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$", var.argocd_project))
    error_message = "argocd_project is ${jsonencode(var.argocd_project)}. Give an AppProject's name, such as a key of the bootstrap's argocd_projects, or null to have one created."
  }
}

variable "argocd_labels" {
  description = "Further labels for the `argocd` Application."
  type        = map(string)
  default     = {}
  nullable    = false

  validation {
    condition = alltrue([
      for key, value in var.argocd_labels :
      can(regex("^([-.a-z0-9]+/)?[[:alnum:]]([-.\\w]{0,61}[[:alnum:]])?=([[:alnum:]]([-.\\w]{0,61}[[:alnum:]])?)?$", "${key}=${value}"))
    ])
    error_message = "argocd_labels is ${jsonencode(var.argocd_labels)}. A label's name and value are at most 63 letters, digits and inner hyphens, dots or underscores."
  }
}

# The type is a map, because an object type would silently drop a misspelt key.
variable "app_autosync" {
  description = "Automated sync: `allow_empty`, `prune` and `self_heal`. With `{}`, syncs are manual and Terraform does not wait."
  type        = map(bool)
  default     = { allow_empty = false, prune = true, self_heal = true }
  nullable    = false

  validation {
    condition     = length(setsubtract(keys(var.app_autosync), ["allow_empty", "prune", "self_heal"])) == 0
    error_message = "app_autosync has no key ${join(" or ", setsubtract(keys(var.app_autosync), ["allow_empty", "prune", "self_heal"]))}. Its keys are allow_empty, prune and self_heal."
  }
}

variable "handover_timeout" {
  description = "How long an apply waits for the Application to be synced and healthy, such as \"90s\", \"15m\" or \"1h\"."
  type        = string
  default     = "15m"
  nullable    = false

  validation {
    condition     = can(regex("^([1-9][0-9]{1,4}s|[1-9][0-9]{0,4}[mh])$", var.handover_timeout))
    error_message = "handover_timeout is \"${var.handover_timeout}\". Use whole seconds (ten at least), minutes or hours: \"90s\", \"15m\" or \"1h\"."
  }
}

variable "chart_source" {
  description = "Where Argo CD's chart comes from: `{ archive }`, `{ repository, chart, version }` or `{ repository, path }`, each with an optional `values_key` for a wrapper chart. Null means the bundled chart."
  type        = map(string)
  default     = null

  validation {
    condition = var.chart_source == null || contains(
      ["archive", "chart repository version", "path repository"],
      try(join(" ", [for key, value in var.chart_source : key if value != null && key != "values_key"]), ""),
    )
    error_message = "chart_source has the keys ${try(jsonencode(keys(var.chart_source)), "")}. Use { archive }, { repository, chart, version } or { repository, path }, or null for the bundled chart."
  }

  validation {
    condition     = try(var.chart_source.archive, null) == null || try(startswith(filebase64(var.chart_source.archive), "H4sI"), false)
    error_message = "The archive in chart_source, ${try(jsonencode(var.chart_source.archive), "")}, is missing or is no .tgz file. Make one with `helm pull` or `helm package`; a relative path starts at Terraform's working directory."
  }

  validation {
    condition     = try(length(filebase64(var.chart_source.archive)), 0) < 1390000
    error_message = "The archive in chart_source is over 1 MB, too large for a ConfigMap. Serve it from a repository: { repository, chart, version }."
  }
}

variable "target_revision" {
  description = "The branch, tag or commit of a `chart_source` in Git."
  type        = string
  default     = null

  validation {
    condition     = try(var.chart_source.path, null) == null || !(var.target_revision == null || var.target_revision == "")
    error_message = "chart_source names a Git repository, so set target_revision to a branch, tag or commit of it."
  }
}

variable "argocd_version" {
  description = "The Argo CD release to run, such as \"v3.4.15\". Null means the chart's."
  type        = string
  default     = null
}

variable "image_mirror" {
  description = "A registry, with an optional path, that holds `argoproj/argocd`, `helmfile/helmfile`, `library/redis` and, for high availability, `library/haproxy`."
  type        = string
  default     = null
}

variable "image_pull_secrets" {
  description = "Names of pull Secrets in the namespace, for every pod."
  type        = list(string)
  default     = []
  nullable    = false
}

variable "adopt" {
  description = "Written by `argocd-stack adopt`, for one apply: takes over a running Argo CD, and keeps these accounts' tokens."
  type = object({
    tokens = optional(map(object({
      id         = string
      iat        = number
      nbf        = optional(number)
      generation = optional(string)
    })), {})
  })
  default = null
}
