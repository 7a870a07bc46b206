variable "values" {
  description = "The merged chart values."
  type        = any
}

variable "chart_package" {
  description = "The chart as `NAME-VERSION`, where its source shows that. It counts only if the values set no `global.image.tag`."
  type        = string
  default     = ""
}
