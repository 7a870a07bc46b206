variable "values" {
  description = "The merged chart values, to which the plugins are added."
  type        = any
}

variable "enabled" {
  description = "Which plugins run."
  type        = object({ kustomized_helm = bool, helmfile = bool })
}

variable "resources" {
  description = "Each sidecar's `requests` and `limits`, by the keys of `enabled`. One that is left out gets the repo server's."
  type        = map(map(map(string)))
  default     = {}
}

variable "image_mirror" {
  description = "A registry, with an optional path, that holds a copy of the helmfile image."
  type        = string
}

variable "helmfile_version" {
  description = "A tag of camptocamp's helmfile image. Null means the official image."
  type        = string
  default     = null
}

variable "helmfile_env" {
  description = "Environment variables of the helmfile sidecar."
  type = list(object({
    name      = optional(string)
    value     = optional(string)
    valueFrom = optional(object({ secretKeyRef = optional(object({ name = optional(string), key = optional(string) })) }))
  }))
  default   = []
  sensitive = true
}

variable "age_key" {
  description = "The age identities with which the helmfile sidecar decrypts."
  type        = string
  default     = null
  sensitive   = true
}
