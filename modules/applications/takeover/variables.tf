variable "namespace" {
  description = "Argo CD's namespace."
  type        = string
}

variable "chart_version" {
  description = "The version of all charts in this repository."
  type        = string
}

variable "keys" {
  description = "The \"Kind/name\" of each entry."
  type        = list(string)
}

variable "pod" {
  description = "The output of modules/helper-pod."
  type        = any
}
