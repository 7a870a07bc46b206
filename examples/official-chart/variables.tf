variable "kubeconfig" {
  description = "The path of the cluster's kubeconfig."
  type        = string
}

variable "chart_repository" {
  description = "The URL of the Argo project's Helm repository, or of your mirror of it."
  type        = string
}

variable "github_organization" {
  description = "The organization whose team argocd-admin administers Argo CD."
  type        = string
}

variable "github_client_id" {
  description = "The client id of a GitHub OAuth app."
  type        = string
}

variable "github_client_secret" {
  description = "That app's secret."
  type        = string
  sensitive   = true
}
