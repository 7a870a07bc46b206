variable "rbac" {
  description = "The chart's `configs.rbac`. A value that is unknown at plan time is checked at apply."
  type        = any
  nullable    = false
}
