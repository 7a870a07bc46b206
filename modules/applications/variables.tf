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
