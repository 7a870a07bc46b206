variable "global" {
  description = "The `global` section of the merged chart values."
  type        = any
}

variable "default_image" {
  description = "The Argo CD image, for where those values name none."
  type        = object({ repository = string, tag = string })
}
