variable "kubeconfig" {
  description = "The path of the kind cluster's kubeconfig."
  type        = string
}

variable "argocd_version" {
  description = "The Argo CD release to run. Null means the bundled chart's."
  type        = string
  default     = null
}

variable "image_mirror" {
  description = "Where the images come from. Null means their official registries."
  type        = string
  default     = null
}

variable "high_availability" {
  description = "Whether to replicate Argo CD and Redis, which needs three nodes."
  type        = bool
  default     = false
}

variable "demo_image" {
  description = "An image with bash and git, such as Argo CD's own, on which to run a demo Application. Null means no demo."
  type        = string
  default     = null
}
