variable "user_layers" {
  description = "The user's own chart values: a list of maps, the weakest first. The layers made here follow them."
  type        = any
}

variable "bundled_chart" {
  description = "Whether the values are for the bundled chart."
  type        = bool
}

variable "has_admin_password" {
  description = "Whether the root module's input admin_password_hash is set."
  type        = bool
}

variable "merged" {
  description = "The merged chart values. No layer depends on them."
  type        = any
}

variable "argocd_secret_data" {
  description = "The keys that the user's chart values add to argocd-secret. No layer depends on them."
  type        = any
}

# The rest are inputs of the root module, which describes and checks them.

variable "admin_enabled" {
  description = "The root module's input."
  type        = bool
}

variable "base_domain" {
  description = "The root module's input."
  type        = string
}

variable "cluster_issuer" {
  description = "The root module's input."
  type        = string
}

variable "cluster_name" {
  description = "The root module's input."
  type        = string
}

variable "exec_enabled" {
  description = "The root module's input."
  type        = bool
}

variable "extra_accounts" {
  description = "The root module's input."
  type        = list(string)
}

variable "gateway" {
  description = "The root module's input."
  type        = any
}

variable "high_availability" {
  description = "The root module's input."
  type        = any
}

variable "hostname" {
  description = "The root module's input."
  type        = string
}

variable "image_pull_secrets" {
  description = "The root module's input."
  type        = list(string)
}

variable "ingress" {
  description = "The root module's input."
  type        = any
}

variable "oidc" {
  description = "The root module's input."
  type        = any
}

variable "oidc_skip_tls_verify" {
  description = "The root module's input."
  type        = bool
}

variable "repo_server_aadpodidbinding" {
  description = "The root module's input."
  type        = string
}

variable "repo_server_azure_workload_identity_clientid" {
  description = "The root module's input."
  type        = string
}

variable "repo_server_iam_role_arn" {
  description = "The root module's input."
  type        = string
}

variable "resources" {
  description = "The root module's input."
  type        = any
}

variable "ssh_known_hosts" {
  description = "The root module's input."
  type        = string
}

variable "subdomain" {
  description = "The root module's input."
  type        = string
}
