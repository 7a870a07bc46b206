variable "namespace" {
  description = "Argo CD's namespace."
  type        = string
}

variable "owner" {
  description = "The calling module: bootstrap or final. It names the ledger and the release."
  type        = string
}

variable "in_state" {
  description = "The caller's input `secrets_in_state`."
  type        = bool
}

variable "adopting" {
  description = "Whether the caller's input `adopt` is set."
  type        = bool
}

variable "secret_is_new" {
  description = "Whether argocd-secret was empty earlier in this apply, and so has none of these lists."
  type        = bool
}

variable "issuing" {
  description = "The output of that name of modules/tokens."
  type        = any
}

variable "entries" {
  description = "Account => the entry of the token that Terraform has issued, with its generation."
  type        = map(object({ id = string, iat = number, exp = optional(number), generation = optional(string) }))
  sensitive   = true
}

variable "registered" {
  description = "Account => the entries of tokens that were minted elsewhere."
  type        = map(list(object({ id = string, iat = number, exp = optional(number), generation = optional(string) })))
  default     = {}
}

variable "rotations" {
  description = "Credential => a label. A changed label has the Job replace that credential."
  type        = map(string)
  default     = {}
}

variable "references" {
  description = "Keys of argocd-secret => the `$name:key` that the Job writes there."
  type        = map(string)
  default     = {}
}

variable "named" {
  description = "The user's own Secrets that the caller's inputs name, as charts/tokens takes them."
  type        = any
}

variable "attempt" {
  description = "The output of that name of ./status."
  type        = string
}

variable "after" {
  description = "Any text. The release runs again when it changes."
  type        = string
  default     = ""
}

variable "pod" {
  description = "The output of modules/helper-pod."
  type        = any
}

variable "chart_version" {
  description = "The version of all charts."
  type        = string
}

variable "timeout_seconds" {
  description = "How long the Job may take, its image's pull included."
  type        = number
}
