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
