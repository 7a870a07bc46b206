variable "namespace" {
  description = "The namespace to install Argo CD in."
  type        = string
  default     = "argocd"
  nullable    = false

  validation {
    condition     = can(regex("^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$", var.namespace))
    error_message = "namespace is \"${var.namespace}\". Use at most 63 lower-case letters, digits and inner hyphens."
  }
}

variable "create_namespace" {
  description = "Whether to create the namespace. Turn it off to create your own, with labels or pull Secrets in it."
  type        = bool
  default     = true
  nullable    = false
}

variable "helm_values" {
  description = "Chart values for the first install, as a list of values files and of objects with the key `argo-cd`. They do not carry over to the root module."
  type        = any
  default     = [{ argo-cd = {} }]
  nullable    = false
}

variable "install_timeout" {
  description = "How long the first install may take, such as \"90s\", \"15m\" or \"1h\"."
  type        = string
  default     = "15m"
  nullable    = false

  validation {
    condition     = can(regex("^[1-9][0-9]{0,4}[smh]$", var.install_timeout))
    error_message = "install_timeout is \"${var.install_timeout}\". Use whole seconds, minutes or hours: \"90s\", \"15m\" or \"1h\"."
  }
}

variable "argocd_version" {
  description = "The Argo CD release to install first, such as \"v3.4.15\". Null means the bundled chart's."
  type        = string
  default     = null
}

variable "image_mirror" {
  description = "A registry, with an optional path, that holds `argoproj/argocd` and `library/redis`."
  type        = string
  default     = null
}

variable "image_pull_secrets" {
  description = "Names of pull Secrets in the namespace, for every pod."
  type        = list(string)
  default     = []
  nullable    = false
}

variable "kustomized_helm_cmp_enabled" {
  description = "Whether the first install has the plugin `kustomized-helm`. An Application can run no command through it, and read no file outside its repository."
  type        = bool
  default     = true
  nullable    = false
}

variable "helmfile_cmp_enabled" {
  description = "Whether the first install has the helmfile plugin. Its keys come with the root module. A helmfile can run any command in the plugin's sidecar, so leave it off unless you trust everyone who can commit to a repository that Argo CD renders."
  type        = bool
  default     = false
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
