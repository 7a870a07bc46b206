variable "kubeconfig" {
  description = "The path of the cluster's kubeconfig."
  type        = string
}
