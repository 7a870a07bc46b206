variable "secrets" {
  description = "Maps of text by field name, each under the name that messages give it. What is unknown until apply is checked then."
  type        = any
}
