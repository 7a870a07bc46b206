variable "namespace" {
  description = "Argo CD's namespace."
  type        = string
}

variable "reads_entries" {
  description = "Whether to look for entries that are gone. For that the provider must be allowed to list the cluster's CRDs."
  type        = bool
}
