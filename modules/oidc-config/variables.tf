variable "config" {
  description = "The fields that are given, none of them null. Any value may be sensitive, or unknown until apply."
  type        = any
}
