variable "kubeconfig" {
  description = "The path of the kind cluster's kubeconfig."
  type        = string
}

variable "image_mirror" {
  description = "Where the images come from. Null means their official registries."
  type        = string
  default     = null
}
