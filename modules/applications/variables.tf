variable "namespace" {
  description = "Argo CD's namespace."
  type        = string
}

variable "objects" {
  description = "The output of modules/application-objects."
  type        = any
}

variable "chart_version" {
  description = "The version of all charts in this repository."
  type        = string
}

variable "secrets" {
  description = "The Secrets that the root module makes. Only the clusters' labels and annotations are read."
  type        = any
  sensitive   = true
}

variable "pod" {
  description = "The output of modules/helper-pod."
  type        = any
}

variable "timeout_seconds" {
  description = "How long an apply or a destroy waits for the entries."
  type        = number
}

variable "cluster_wide" {
  description = "Whether Terraform may read and make cluster-wide objects."
  type        = bool
}

variable "was_used" {
  description = "The output of ./drift."
  type        = bool
}

variable "attempt" {
  description = "The output of ./drift."
  type        = string
}

variable "last_clusters" {
  description = "The output of ./drift."
  type        = object({ digest = string, readers = list(string) })
}
