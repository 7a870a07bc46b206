# Stops a plan in which secrets_in_state has changed without `argocd-stack adopt`. That plan would delete the
# signing key and the passwords from the cluster, or overwrite them.

terraform {
  required_version = ">= 1.9"
}

variable "in_state" {
  description = "The caller's input `secrets_in_state`."
  type        = bool
}

variable "adopting" {
  description = "Whether the caller's input `adopt` is set."
  type        = bool
}

variable "first_id" {
  description = "The id of a resource that the caller's first apply creates at once, also with the first release."
  type        = string
}

resource "terraform_data" "this" {
  input = var.in_state ? "in the state" : "in the cluster"

  lifecycle {
    # `output` is unknown when the input changes or the resource is new. A state of the first release lacks this
    # resource, and holds its secrets.
    postcondition {
      condition = var.adopting || !can(length([[][length(self.output)]])) || (
        can(length([[][length(self.id)]])) && (var.in_state || can(length([[][length(var.first_id)]])))
      )
      error_message = "secrets_in_state = ${var.in_state} is new here, and applying would ${var.in_state ? "overwrite" : "delete"} the signing key and the passwords in the cluster. Nothing was changed. Run `argocd-stack adopt` in this directory, which changes the mode and keeps them, or set the input back."
    }
  }
}
