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
  description = "Repositories by name, each with the fields of an Argo CD repository Secret, or with `existingSecret` alone."
  type        = map(map(string))
  default     = {}
  nullable    = false
  sensitive   = true
}

variable "repository_credentials" {
  description = "Credential templates by name, each for all repositories under its `url`, or with `existingSecret` alone."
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
