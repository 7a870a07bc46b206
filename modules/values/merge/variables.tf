variable "layers" {
  description = "Maps to merge, the weakest first."
  type        = any
}
