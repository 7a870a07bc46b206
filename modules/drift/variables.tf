variable "namespace" {
  description = "Argo CD's namespace."
  type        = string
}

variable "cluster_wide" {
  description = "Whether Terraform may read cluster-wide objects. The provider lists the CRDs before it reads an object of any kind."
  type        = bool
}

variable "chart_values" {
  description = "The chart values that the Application should have, as YAML."
  type        = string
}
