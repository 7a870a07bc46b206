variable "secrets_in_state" {
  description = "Whether Terraform may hold secrets. With false, the credentials are made in the cluster, and your own are named, not given. Change it on an existing install only through `argocd-stack adopt`."
  type        = bool
  default     = true
  nullable    = false
}

variable "server_secretkey" {
  description = "The key that signs tokens and sessions, used byte for byte. Null generates one."
  type        = string
  default     = null
  sensitive   = true

  validation {
    condition     = var.server_secretkey == null || !can(regex("^\\s*$", var.server_secretkey))
    error_message = "server_secretkey is empty or blank. Leave it out to have one generated, or take one from `argocd-stack credentials`."
  }
}

variable "server_secretkey_rotation" {
  description = "Any text. Changing it replaces the generated signing key, which ends every token and session. Never unset it: that brings the first key back."
  type        = string
  default     = null

  validation {
    condition     = var.server_secretkey_rotation == null || var.server_secretkey == null
    error_message = "server_secretkey_rotation replaces a generated key, but server_secretkey supplies one. Change that key instead."
  }
}

variable "pipeline_token" {
  description = "The pipeline account's JWT, signed with `server_secretkey`. Null issues one."
  type        = string
  default     = null
  sensitive   = true
}

variable "admin_password_hash" {
  description = "The admin password's bcrypt hash, from `argocd-stack hash`. Null generates a password."
  type        = string
  default     = null
  sensitive   = true
}

variable "token_lifetime" {
  description = "How long the pipeline token is valid, such as \"90d\", \"720h\" or \"30m\". Null means for ever."
  type        = string
  default     = null
}

variable "token_renew_before" {
  description = "How long before expiry the token is renewed. Null means a third of the lifetime."
  type        = string
  default     = null
}

variable "token_rotation" {
  description = "`{ pipeline = \"any text\" }`. Changing the text replaces the token and revokes the old one."
  type        = map(string)
  default     = {}
  nullable    = false
}

variable "registered_tokens" {
  description = "Account => entries from `argocd-stack token mint --json`, for tokens that were minted offline."
  type = map(list(object({
    id  = string
    iat = number
    exp = optional(number)
  })))
  default  = {}
  nullable = false

  validation {
    condition     = alltrue([for account in keys(var.registered_tokens) : account != "admin" && can(regex("^[-\\w]+$", account))])
    error_message = "registered_tokens has the keys ${jsonencode(keys(var.registered_tokens))}. Each names an account other than admin, in letters, digits, hyphens and underscores."
  }
}
