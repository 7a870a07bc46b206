variable "argocd_version" {
  description = "The Argo CD image tag. Null leaves it to the chart."
  type        = string

  validation {
    condition     = var.argocd_version == null || can(regex("^v?[0-9]+\\.[0-9]+\\.[0-9]+[-.\\w]*$", var.argocd_version))
    error_message = "argocd_version is ${jsonencode(var.argocd_version)}. Use a full release such as \"v3.4.15\"."
  }
}

variable "bundled_chart" {
  description = "Whether the values are for the bundled chart."
  type        = bool
}

variable "image_mirror" {
  description = "A registry, with an optional path, that holds copies of the images."
  type        = string

  validation {
    condition     = var.image_mirror == null || can(regex("^[a-zA-Z0-9][-.a-zA-Z0-9]*(:[0-9]+)?(/[-._a-z0-9]+)*/?$", var.image_mirror))
    error_message = "image_mirror is ${jsonencode(var.image_mirror)}. Use a registry host and an optional path, with no scheme or tag: \"registry.example.com/mirror\"."
  }
}

variable "image_pull_secrets" {
  description = "Names of pull Secrets in Argo CD's namespace."
  type        = list(string)
}

variable "rbac" {
  description = "The RBAC settings."
  type = object({
    scopes         = optional(string, "[groups, cognito:groups, roles]")
    policy_default = optional(string, "")
    policy_csv     = optional(string, "g, pipeline, role:admin\ng, argocd-admin, role:admin\ng, devops-stack-admins, role:admin\n")
  })
  default = {}
}
