variable "entries" {
  description = "Kind => path => entry. Each entry is an object whose keys are known."
  type        = any
}

variable "argocd_version" {
  description = "The tag of Argo CD's image, or empty for the chart's own."
  type        = string
}
