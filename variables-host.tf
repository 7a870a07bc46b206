# How users reach Argo CD.

variable "cluster_name" {
  description = "The cluster's label in the long host name, `argocd.<subdomain>.<cluster_name>.<base_domain>`."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$", var.cluster_name))
    error_message = "cluster_name is \"${var.cluster_name}\". It is part of a host name: use lower-case letters, digits and inner hyphens."
  }
}

variable "base_domain" {
  description = "The domain that both host names end in. The short one is `argocd.<subdomain>.<base_domain>`."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$", var.base_domain))
    error_message = "base_domain is \"${var.base_domain}\". Use a lower-case domain with no scheme, port or outer dot, such as \"example.com\"."
  }
}

variable "subdomain" {
  description = "The label after `argocd.` in both host names. An empty string leaves it out."
  type        = string
  default     = "apps"
  nullable    = false

  validation {
    condition     = can(regex("^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$", var.subdomain))
    error_message = "subdomain is \"${var.subdomain}\". Use lower-case letters, digits and inner hyphens or dots, or \"\" for none."
  }
}

variable "cluster_issuer" {
  description = "The cert-manager ClusterIssuer for the Ingress's certificate."
  type        = string
  default     = "selfsigned-issuer"
  nullable    = false
}
