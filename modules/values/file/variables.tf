variable "name" {
  description = "What messages call the text, such as `helm_values[0]`."
  type        = string
}

variable "text" {
  description = "The text of a values file. It must be known at plan time, and may be sensitive."
  type        = string
}
