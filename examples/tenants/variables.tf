variable "kubeconfig" {
  description = "The path of the cluster's kubeconfig."
  type        = string
}

variable "oidc_issuer" {
  description = "The URL of the OIDC issuer."
  type        = string
}

variable "oidc_client_id" {
  description = "Argo CD's client id at the issuer."
  type        = string
}

variable "oidc_client_secret" {
  description = "Argo CD's client secret at the issuer."
  type        = string
  sensitive   = true
}
