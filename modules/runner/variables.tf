variable "namespace" {
  description = "The namespace to create. It holds the Jobs, the state, the saved plans and your Secrets, so use it for nothing else."
  type        = string
  default     = "terraform"
  nullable    = false

  validation {
    condition     = can(regex("^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$", var.namespace))
    error_message = "namespace is \"${var.namespace}\". Use at most 63 lower-case letters, digits and hyphens."
  }
}

variable "roles" {
  description = "What your code may do in this cluster. Each entry names a `cluster_role`, which counts in one `namespace` or else everywhere, or a `role` and its `namespace`."
  type = list(object({
    cluster_role = optional(string)
    role         = optional(string)
    namespace    = optional(string)
  }))
  default  = []
  nullable = false

  validation {
    condition     = alltrue([for entry in var.roles : (entry.cluster_role == null) != (entry.role == null)])
    error_message = "An entry of roles has both cluster_role and role, or neither. Give it exactly one."
  }

  validation {
    condition     = alltrue([for entry in var.roles : entry.role == null || entry.namespace != null])
    error_message = "An entry of roles has a role and no namespace. Add the namespace that holds the Role."
  }
}

variable "operators" {
  description = "The users and groups who may run `plan`, `apply` and `runs`. Whoever can start a Job can use the runner's roles and read its Secrets."
  type = object({
    users  = optional(set(string), [])
    groups = optional(set(string), [])
  })
  default  = {}
  nullable = false
}

variable "service_account_annotations" {
  description = "Annotations of the Jobs' ServiceAccount, such as the cloud role that it assumes."
  type        = map(string)
  default     = {}
  nullable    = false
}

variable "image_pull_secrets" {
  description = "The names of the Secrets in the namespace with which the Jobs' image is pulled."
  type        = set(string)
  default     = []
  nullable    = false
}
