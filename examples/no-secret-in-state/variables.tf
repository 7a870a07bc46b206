variable "kubeconfig" {
  description = "The path of the cluster's kubeconfig."
  type        = string
}

variable "oidc_issuer" {
  description = "The issuer's URL."
  type        = string
}

variable "oidc_client_id" {
  description = "The id of Argo CD's client at the issuer."
  type        = string
}

variable "oidc_client_secret" {
  description = "That client's secret. Give it to the plan and to the apply, since a saved plan does not hold it."
  type        = string
  ephemeral   = true
  sensitive   = true
}

variable "git_password" {
  description = "The password or token with which Argo CD reads the repository. Give it as you give the client's secret."
  type        = string
  ephemeral   = true
  sensitive   = true
}
