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
  description = "That client's secret."
  type        = string
  sensitive   = true
}

variable "oidc_root_ca" {
  description = "The PEM text of the issuer's CA, if it is a private one."
  type        = string
  default     = null
}
