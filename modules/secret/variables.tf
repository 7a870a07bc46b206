variable "name" {
  description = "Name of the Secret. This module writes all of it, so nothing else may."
  type        = string
  nullable    = false

  validation {
    condition     = var.name != "argocd-secret"
    error_message = "name is \"argocd-secret\", and writing that would remove the signing key and the tokens. Choose another name, and refer to its keys as $NAME:KEY."
  }
}

variable "namespace" {
  description = "Argo CD's namespace. It must exist."
  type        = string
  default     = "argocd"
  nullable    = false
}

variable "data" {
  description = "The Secret's keys and their text, which may be ephemeral. They are written when the Secret is created, and whenever `revision` changes."
  type        = map(string)
  ephemeral   = true
  sensitive   = true
  nullable    = false

  # The provider crashes on a null.
  validation {
    condition     = length(var.data) > 0 && alltrue([for value in values(var.data) : value != null])
    error_message = "data is empty, or has a null. Give at least one key, and text for each."
  }

  validation {
    condition     = var.kind == "plain" || contains(keys(var.data), var.kind == "cluster" ? "server" : "url")
    error_message = "data has no key ${var.kind == "cluster" ? "server" : "url"}, which Argo CD needs in a Secret of kind \"${var.kind}\"."
  }
}

variable "revision" {
  description = "Raise it to write `data` again. Terraform keeps no copy of the data, so it sees no change to it, here or in the cluster. If an apply fails at this Secret, raise it once more."
  type        = number
  default     = 1
  nullable    = false

  validation {
    condition     = var.revision >= 1 && floor(var.revision) == var.revision
    error_message = "revision is ${var.revision}. Use a whole number from 1."
  }
}

variable "kind" {
  description = "What Argo CD takes the Secret for: `plain` for one that a setting refers to as `$NAME:KEY`, `repository`, `repo-creds` for a credential template, or `cluster`."
  type        = string
  default     = "plain"
  nullable    = false

  validation {
    condition     = contains(["plain", "repository", "repo-creds", "cluster"], var.kind)
    error_message = "kind is \"${var.kind}\". Use plain, repository, repo-creds or cluster."
  }
}

variable "labels" {
  description = "Further labels, such as those by which an ApplicationSet selects a cluster."
  type        = map(string)
  default     = {}
  nullable    = false
}

variable "annotations" {
  description = "The Secret's annotations. They are in the state."
  type        = map(string)
  default     = {}
  nullable    = false
}
