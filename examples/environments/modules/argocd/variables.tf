variable "cluster_name" {
  description = "The environment's name, which is part of Argo CD's address."
  type        = string
}

variable "argocd_version" {
  description = "The Argo CD release to run. Each environment pins its own, so that dev can go first."
  type        = string
}
