variable "namespace" {
  description = "Argo CD's namespace."
  type        = string
}

variable "secret_name" {
  description = "The name of Argo CD's Secret. While it is unknown, nothing is read."
  type        = string
  default     = "argocd-secret"
}

variable "owner" {
  description = "Names the caller's ledger and field manager."
  type        = string
}

variable "tokens" {
  description = "Account => the tokens that Terraform wants listed."
  type = map(list(object({
    id         = string
    iat        = number
    exp        = optional(number)
    generation = optional(string)
  })))
  sensitive = true
}
