variable "namespace" {
  description = "Argo CD's namespace: without `install`, the bootstrap's. Null means `argocd`."
  type        = string
  default     = null

  validation {
    condition     = var.namespace == null || can(regex("^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$", var.namespace))
    error_message = "namespace is ${jsonencode(var.namespace)}. Use at most 63 lower-case letters, digits and inner hyphens. Without install, pass the bootstrap's output argocd_namespace."
  }
}

variable "argocd_namespace" {
  description = "An older name for `namespace`."
  type        = string
  default     = null

  validation {
    condition     = var.argocd_namespace == null || can(regex("^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$", var.argocd_namespace))
    error_message = "argocd_namespace is ${jsonencode(var.argocd_namespace)}. Pass the bootstrap's output argocd_namespace."
  }

  validation {
    condition     = var.argocd_namespace == null || var.namespace == null || var.argocd_namespace == var.namespace
    error_message = "namespace and argocd_namespace differ, but both name Argo CD's namespace. Set only namespace."
  }
}

variable "dependency_ids" {
  description = "The ids of modules that must be applied before the handover."
  type        = map(string)
  default     = {}
  nullable    = false
}

variable "helm_values" {
  description = "Chart values, as a list of values files, such as `file(\"values.yaml\")`, and of objects with the key `argo-cd`, merged in order over the module's own."
  type        = any
  default     = []
  nullable    = false
}

variable "exec_enabled" {
  description = "Whether the web terminal is on."
  type        = bool
  default     = false
  nullable    = false
}

variable "repositories" {
  description = "Repositories by name, each with the fields of an Argo CD repository Secret."
  type        = map(map(string))
  default     = {}
  nullable    = false
  sensitive   = true
}

variable "repository_credentials" {
  description = "Credential templates by name, each for all repositories under its `url`."
  type        = map(map(string))
  default     = {}
  nullable    = false
  sensitive   = true
}

variable "ssh_known_hosts" {
  description = "Replaces the stock list of SSH host keys. Null keeps it."
  type        = string
  default     = null
}

variable "repo_server_iam_role_arn" {
  description = "An IAM role for the repo server, on EKS."
  type        = string
  default     = null
}

variable "repo_server_azure_workload_identity_clientid" {
  description = "The client id of a workload identity for the repo server, on AKS."
  type        = string
  default     = null
}

variable "repo_server_aadpodidbinding" {
  description = "An AAD Pod Identity binding for the repo server."
  type        = string
  default     = null
}

variable "resources" {
  description = "Requests and limits for each component. A limit that is not set is left out."
  type = object({
    application_set = optional(object({
      requests = optional(object({ cpu = optional(string, "100m"), memory = optional(string, "128Mi") }), {})
      limits   = optional(object({ cpu = optional(string), memory = optional(string) }), {})
    }), {})
    controller = optional(object({
      requests = optional(object({ cpu = optional(string, "500m"), memory = optional(string, "512Mi") }), {})
      limits   = optional(object({ cpu = optional(string), memory = optional(string) }), {})
    }), {})
    notifications = optional(object({
      requests = optional(object({ cpu = optional(string, "100m"), memory = optional(string, "128Mi") }), {})
      limits   = optional(object({ cpu = optional(string), memory = optional(string) }), {})
    }), {})
    repo_server = optional(object({
      requests = optional(object({ cpu = optional(string, "200m"), memory = optional(string, "128Mi") }), {})
      limits   = optional(object({ cpu = optional(string), memory = optional(string) }), {})
    }), {})
    kustomized_helm_cmp = optional(object({
      requests = optional(object({ cpu = optional(string, "100m"), memory = optional(string, "128Mi") }), {})
      limits   = optional(object({ cpu = optional(string), memory = optional(string) }), {})
    }), {})
    helmfile_cmp = optional(object({
      requests = optional(object({ cpu = optional(string, "100m"), memory = optional(string, "128Mi") }), {})
      limits   = optional(object({ cpu = optional(string), memory = optional(string) }), {})
    }), {})
    server = optional(object({
      requests = optional(object({ cpu = optional(string, "50m"), memory = optional(string, "128Mi") }), {})
      limits   = optional(object({ cpu = optional(string), memory = optional(string) }), {})
    }), {})
    redis = optional(object({
      requests = optional(object({ cpu = optional(string, "200m"), memory = optional(string, "256Mi") }), {})
      limits   = optional(object({ cpu = optional(string), memory = optional(string) }), {})
    }), {})
  })
  default  = {}
  nullable = false

  validation {
    condition = alltrue([
      for amount in flatten([for component in var.resources : [for amounts in component : values(amounts)]]) :
      amount == null || can(regex("^[0-9]*\\.?[0-9]+([mkMGTPE]|[KMGTPE]i|e[0-9]+)?$", amount))
    ])
    error_message = "resources holds an amount that is not a Kubernetes quantity. Write CPU as \"500m\" or \"2\", and memory as \"512Mi\" or \"1Gi\"."
  }
}
