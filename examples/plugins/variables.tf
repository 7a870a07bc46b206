variable "kubeconfig" {
  description = "The path of the cluster's kubeconfig."
  type        = string
}

variable "age_key" {
  description = "The content of the file that age-keygen wrote."
  type        = string
  sensitive   = true
}
