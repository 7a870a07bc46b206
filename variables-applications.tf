# These inputs have the type `any`, because an object type would silently drop a misspelt key.

variable "applications" {
  description = "Applications by name. Each is an Application's `spec`, with `labels`, `annotations`, `wait` and `cascade` beside it."
  type        = any
  default     = {}
  nullable    = false
}

variable "application_sets" {
  description = "ApplicationSets by name. Each is an ApplicationSet's `spec`, with `labels`, `annotations`, `wait` and `cascade` beside it."
  type        = any
  default     = {}
  nullable    = false
}

variable "projects" {
  description = "AppProjects by name. Each is an AppProject's `spec`, with `labels` and `annotations` beside it, and allows only what it lists."
  type        = any
  default     = {}
  nullable    = false
}

variable "cluster_metadata" {
  description = "The `labels` and `annotations` of this cluster's Secret, which an ApplicationSet's cluster generator selects by and reads."
  type        = any
  default     = {}
  nullable    = false
}

variable "clusters" {
  description = "Other clusters by name: `server` and `config`, and optionally `labels`, `annotations`, `namespaces`, `clusterResources`, `project` and `shard`. Or `existingSecret` alone."
  type        = any
  default     = {}
  sensitive   = true
  nullable    = false
}
