variable "accounts" {
  description = "The accounts that get a token."
  type        = set(string)
}

variable "key" {
  description = "The signing key."
  type        = string
  sensitive   = true
}

variable "token_rotation" {
  description = "Account => any text. Changing the text replaces that account's token."
  type        = map(string)

  validation {
    condition     = length(setsubtract(keys(var.token_rotation), var.accounts)) == 0
    error_message = "token_rotation names ${join(", ", setsubtract(keys(var.token_rotation), var.accounts))}, for which this module issues no token. Its accounts are ${jsonencode(var.accounts)}."
  }
}

variable "token_lifetime" {
  description = "How long a token is valid. Null means for ever."
  type        = string

  validation {
    condition     = var.token_lifetime == null || can(regex("^([1-9][0-9]{0,4}[dh]|([2-9]|[1-9][0-9]{1,4})m)$", var.token_lifetime))
    error_message = "token_lifetime is ${jsonencode(var.token_lifetime)}. Use whole days, hours or minutes, two minutes at least: \"90d\", \"720h\" or \"30m\"."
  }
}

variable "token_renew_before" {
  description = "How long before expiry an apply renews a token. Null means a third of the lifetime."
  type        = string

  validation {
    condition     = var.token_renew_before == null || can(regex("^[1-9][0-9]{0,4}[dhm]$", var.token_renew_before))
    error_message = "token_renew_before is ${jsonencode(var.token_renew_before)}. Use whole days, hours or minutes: \"30d\", \"24h\" or \"10m\"."
  }

  validation {
    condition     = var.token_renew_before == null || var.token_lifetime != null
    error_message = "token_renew_before is set, but tokens never expire. Set token_lifetime too."
  }
}

variable "adopted" {
  description = "Account => the claims of a token that is already in use. It is signed again, in place of a new one, until it is rotated."
  type        = map(object({ id = string, iat = number, nbf = optional(number), generation = optional(string) }))
  default     = {}
}

variable "in_state" {
  description = "Whether Terraform issues the tokens. If not, the outputs only describe them for the Job."
  type        = bool
  default     = true
}
