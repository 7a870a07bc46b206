variable "kubeconfig" {
  description = "The path of the cluster's kubeconfig."
  type        = string
}

variable "region" {
  description = "The region of both clusters."
  type        = string
}

variable "staging_endpoint" {
  description = "The URL of the staging cluster's API server."
  type        = string
}

variable "staging_ca_certificate" {
  description = "The staging cluster's CA certificate, in base64."
  type        = string
}
