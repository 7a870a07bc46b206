variable "facts" {
  description = "What is known at plan time about each path of the merged values, maps included. No value is needed."
  type = map(object({
    segments  = list(string)
    kind      = string
    from_user = bool
    empty     = bool
    on        = bool
    off       = bool
  }))
}

variable "handled" {
  description = "Paths that the caller acts on itself, with all under them, so that the chart need not."
  type        = list(string)
  default     = []
}
