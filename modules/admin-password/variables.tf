variable "namespace" {
  description = "Argo CD's namespace."
  type        = string
}

variable "secret_name" {
  description = "The name of Argo CD's Secret."
  type        = string
  default     = "argocd-secret"
}

variable "owner" {
  description = "Names the caller's field manager."
  type        = string
}

variable "hash" {
  description = "The password's bcrypt hash."
  type        = string
  sensitive   = true

  validation {
    condition     = can(regex("^\\$2[aby]\\$[0-9]{2}\\$[./A-Za-z0-9]{53}\\s*$", var.hash))
    error_message = "The admin password (admin_password_hash, or configs.secret.argocdServerAdminPassword in helm_values) must be a bcrypt hash. Make one with `argocd-stack hash`."
  }
}

variable "mtime" {
  description = "When the password was set, in RFC 3339. Null means when the hash last changed."
  type        = string
  sensitive   = true

  validation {
    condition     = var.mtime == null || can(timeadd(var.mtime, "0s"))
    error_message = "configs.secret.argocdServerAdminPasswordMtime in helm_values must be a time such as \"2026-01-31T00:00:00Z\". Leave it out, and it follows the password."
  }
}

variable "enabled" {
  description = "Whether to write the password at all."
  type        = bool
  default     = true
}
