variable "contenders" {
  description = "By path, for one depth: `segments`, and the `offers` ({layer, value}) that the layers make for it, in order."
  type        = any
}

variable "below" {
  description = "The `nodes` of the next level. The deepest level has none."
  type        = any
  default     = {}
}

variable "deepest" {
  description = "Whether this is the last level, which keeps maps whole."
  type        = bool
  default     = false
}
