variable "kustomized_helm_cmp_enabled" {
  description = "Whether the repo server has the plugin `kustomized-helm`. An Application can run no command through it, and read no file outside its repository."
  type        = bool
  default     = true
  nullable    = false
}

variable "helmfile_cmp_enabled" {
  description = "Whether the repo server has the plugin `helmfile-v1.0`, also named `helmfile-sops`. A helmfile can run any command in the plugin's sidecar, so whoever can commit to a repository that Argo CD renders can read the plugin's keys and the repo server's identity. Set it to false unless you trust them all."
  type        = bool
  default     = true
  nullable    = false
}

variable "helmfile_cmp_version" {
  description = "A tag of the image `camptocamp/docker-argocd-cmp-helmfile`, such as \"0.1.2\". Null means the official helmfile image."
  type        = string
  default     = null

  validation {
    condition     = var.helmfile_cmp_version == null || can(regex("^\\w[\\w.-]*(@sha256:[0-9a-f]{64})?$", var.helmfile_cmp_version))
    error_message = "helmfile_cmp_version is ${jsonencode(var.helmfile_cmp_version)}. Use an image tag such as \"0.1.2\", or null for the official helmfile image."
  }
}

variable "helmfile_cmp_env_variables" {
  description = "Environment variables of the helmfile plugin. A `value` reaches it through a Secret."
  type = list(object({
    name  = optional(string)
    value = optional(string)
    valueFrom = optional(object({
      secretKeyRef = optional(object({ name = optional(string), key = optional(string) }))
    }))
  }))
  default   = []
  nullable  = false
  sensitive = true
}

variable "helmfile_cmp_age_key" {
  description = "The age private keys, one on each line, with which the helmfile plugin decrypts SOPS files."
  type        = string
  default     = null
  sensitive   = true
}
