variable "unknown" {
  description = "By any key, a `name` that is not known and the known names that it should be `among`."
  type        = any
}
