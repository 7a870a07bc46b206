variable "kubeconfig" {
  description = "The path of the cluster's kubeconfig."
  type        = string
}

variable "image_mirror" {
  description = "A registry, with an optional path, that holds `argoproj/argocd`, `helmfile/helmfile` and `library/redis`."
  type        = string
}

variable "registry_username" {
  description = "The user that pulls from it."
  type        = string
}

variable "registry_password" {
  description = "That user's password."
  type        = string
  sensitive   = true
}
