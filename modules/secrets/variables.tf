variable "namespace" {
  description = "Namespace that receives the Secrets."
  type        = string
  nullable    = false
}

variable "secrets" {
  description = "Secrets by name. The names must be known at plan time. Only `data` is kept out of plans."
  type = map(object({
    type        = optional(string, "Opaque")
    labels      = optional(map(string), {})
    annotations = optional(map(string), {})
    data        = map(string)
  }))
  sensitive = true
  nullable  = false
}
