# How users reach Argo CD.

variable "hostname" {
  description = "Argo CD's host name, such as \"argocd.example.com\". Null takes it from `helm_values`, or else from `cluster_name` and `base_domain`."
  type        = string
  default     = null

  validation {
    condition     = var.hostname == null || can(regex("^([a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?\\.)*[a-z]([-a-z0-9]{0,61}[a-z0-9])?$", var.hostname))
    error_message = "hostname is ${jsonencode(var.hostname)}. Use a lower-case DNS name such as \"argocd.example.com\", with labels of 1 to 63 characters and no scheme, port or path. A path goes in helm_values, as configs.params.\"server.rootpath\"."
  }
}

# The types of ingress and gateway are not object types, because those would silently drop a misspelt key.
variable "ingress" {
  description = "The Ingress: `class`, `annotations`, `tls_secret` (`argocd-tls`), `cluster_issuer` and `enabled` (true, unless there is a `gateway`). Each is optional."
  type        = any
  default     = {}
  nullable    = false
}

variable "gateway" {
  description = "A Gateway to attach a route to, in place of the Ingress: `name`, and optionally its `namespace` (Argo CD's) and the listener as `section`."
  type        = any
  default     = null
}

variable "cluster_name" {
  description = "Without `hostname`: the cluster's label in the long host name, `argocd.<subdomain>.<cluster_name>.<base_domain>`."
  type        = string
  default     = null

  validation {
    condition     = var.cluster_name == null || can(regex("^([a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?\\.)+$", format("%s.", var.cluster_name)))
    error_message = "cluster_name is ${jsonencode(var.cluster_name)}. It is part of a host name: use lower-case letters, digits and inner hyphens, 1 to 63 of them between dots."
  }
}

variable "base_domain" {
  description = "Without `hostname`: the domain that both host names end in. The short one is `argocd.<subdomain>.<base_domain>`."
  type        = string
  default     = null

  validation {
    condition     = var.base_domain == null || can(regex("^([a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?\\.)+$", format("%s.", var.base_domain)))
    error_message = "base_domain is ${jsonencode(var.base_domain)}. Use a lower-case domain such as \"example.com\", with labels of 1 to 63 characters and no scheme, port or outer dot."
  }
}

variable "subdomain" {
  description = "Without `hostname`: the label after `argocd.` in both host names. An empty string leaves it out."
  type        = string
  default     = "apps"
  nullable    = false

  validation {
    condition     = can(regex("^(\\.|([a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?\\.)+)$", "${var.subdomain}."))
    error_message = "subdomain is \"${var.subdomain}\". Use lower-case letters, digits and inner hyphens, 1 to 63 of them between dots, or \"\" for none."
  }
}

variable "cluster_issuer" {
  description = "An older name for `ingress.cluster_issuer`. Null means none, and so does the default once you give `hostname` or your own certificate."
  type        = string
  default     = "selfsigned-issuer"
}
