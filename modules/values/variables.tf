variable "defaults" {
  description = "The calling module's own chart values: a list of maps, not wrapped in `argo-cd`."
  type        = any
  default     = []
  nullable    = false
}

variable "helm_values" {
  description = "The user's chart values: a list of the texts of values files, and of objects with the values under the key `argo-cd`."
  type        = any
  default     = []
  nullable    = false
}

variable "bundled_chart" {
  description = "Whether the values are for the bundled chart, which implements part of the official chart's keys."
  type        = bool
  default     = true
  nullable    = false
}

variable "bootstrap" {
  description = "Whether the caller is the bootstrap, whose Secrets must not collide with the root module's."
  type        = bool
  default     = false
  nullable    = false
}

variable "keeps_working_secrets" {
  description = "Whether a secret in a chart value that takes effect gets a warning, and is not refused. Calls with two blocks have always planned with one."
  type        = bool
  default     = false
  nullable    = false
}

variable "own_project" {
  description = "Whether the Application argocd is in the project that the root module makes."
  type        = bool
  default     = false
  nullable    = false
}

variable "namespace" {
  description = "Argo CD's namespace. Values that name another one for the release or for a Secret are refused."
  type        = string
  default     = "argocd"
  nullable    = false
}

variable "pipeline_role" {
  description = "The role that the policy must give the pipeline account. An empty one means none."
  type        = string
  default     = "role:admin"
}

variable "repositories" {
  description = "Repositories by key, each a map of the fields of Argo CD's repository Secret."
  type        = map(map(string))
  default     = {}
  sensitive   = true
  nullable    = false
}

variable "repository_credentials" {
  description = "Credential templates by key, each a map of the fields of Argo CD's repo-creds Secret."
  type        = map(map(string))
  default     = {}
  sensitive   = true
  nullable    = false
}
