variable "secrets_in_state" {
  description = "Whether Terraform may hold secrets. With false, the credentials are made in the cluster, and your own are named, not given. Change it on an existing install only through `argocd-stack adopt`."
  type        = bool
  default     = true
  nullable    = false
}

variable "server_secretkey" {
  description = "The key that signs tokens and sessions. With `install`, null generates one. Without, it is the bootstrap's output `argocd_server_secretkey`."
  type        = string
  default     = null
  sensitive   = true

  validation {
    condition     = var.install || var.server_secretkey != ""
    error_message = "server_secretkey is empty. Pass the bootstrap's output argocd_server_secretkey."
  }

  validation {
    condition     = var.install || var.server_secretkey != null || !var.secrets_in_state
    error_message = "Nothing installs Argo CD. Set install = true, or call //bootstrap and pass its output argocd_server_secretkey as server_secretkey. If the bootstrap has secrets_in_state = false, set that here too."
  }
}

variable "accounts_pipeline_tokens" {
  description = "Without `install`: the bootstrap's output `argocd_accounts_pipeline_tokens`."
  type        = string
  default     = null
  sensitive   = true

  validation {
    condition     = var.install || (var.server_secretkey == null && var.secrets_in_state) || var.accounts_pipeline_tokens != null
    error_message = "accounts_pipeline_tokens is missing. Pass the bootstrap's output argocd_accounts_pipeline_tokens, or set install = true if no other block installs Argo CD."
  }
}

variable "admin_enabled" {
  description = "Whether the built-in admin can log in."
  type        = bool
  default     = false
  nullable    = false
}

variable "extra_accounts" {
  description = "Further API accounts. Each gets a token in the output `extra_tokens`, and its rights from `rbac`."
  type        = list(string)
  default     = []
  nullable    = false

  validation {
    condition     = length(setintersection(var.extra_accounts, ["admin", "pipeline"])) == 0
    error_message = "extra_accounts lists ${join(" and ", setintersection(var.extra_accounts, ["admin", "pipeline"]))}, which already exists. Remove it; the pipeline's token is the output argocd_auth_token."
  }

  validation {
    condition     = alltrue([for account in var.extra_accounts : can(regex("^[-\\w]{1,200}$", account))])
    error_message = "extra_accounts lists ${jsonencode([for account in var.extra_accounts : account if !can(regex("^[-\\w]{1,200}$", account))])}. Use letters, digits, hyphens and underscores: Argo CD cuts a name at a dot or colon."
  }
}

variable "token_lifetime" {
  description = "How long the tokens of `extra_accounts`, and with `install` the pipeline's, are valid, such as \"90d\", \"720h\" or \"30m\". Null means for ever."
  type        = string
  default     = null
}

variable "token_renew_before" {
  description = "How long before expiry a token is renewed. Null means a third of the lifetime."
  type        = string
  default     = null
}

variable "token_rotation" {
  description = "Account => any text. Changing the text replaces that account's token and revokes the old one. With `install`, `pipeline` is such an account."
  type        = map(string)
  default     = {}
  nullable    = false
}

# This input is not sensitive as a whole, so that plans can show the issuer. clientSecret goes only to a Secret.
variable "oidc" {
  description = "Argo CD's `oidc.config`, as an object with at least `issuer` and `clientID`. Null means no SSO."
  type        = any
  default     = null
}

variable "oidc_skip_tls_verify" {
  description = "True accepts any certificate from the issuer. Null verifies it, and warns where devops-stack-module-argocd did not."
  type        = bool
  default     = null
}
