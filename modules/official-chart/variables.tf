variable "enabled" {
  description = "Whether the values are for another chart than the bundled one, which needs none of this."
  type        = bool
}

variable "values" {
  description = "The merged chart values."
  type        = any
}
