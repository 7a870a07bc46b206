variable "applications" {
  description = "The root module's input of this name."
  type        = any
}

variable "application_sets" {
  description = "The root module's input of this name."
  type        = any
}

variable "projects" {
  description = "The root module's input of this name."
  type        = any
}
