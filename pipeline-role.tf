variable "pipeline_role" {
  description = "The pipeline account's role: a built-in one, one that `rbac` defines, or `proj:PROJECT:ROLE`. Null or \"\" gives it none."
  type        = string
  default     = "role:admin"

  validation {
    condition     = length(regexall("[,\"\\p{C}]|^\\s|\\s$", var.pipeline_role == null ? "" : var.pipeline_role)) == 0
    error_message = "pipeline_role must be the name of one role, such as \"role:readonly\", without commas, quotes, line ends or spaces round it."
  }

  # A project that is not among the inputs may be defined elsewhere, so its roles cannot be checked.
  validation {
    condition = alltrue([
      for names in regexall("^proj:([^:]*):?(.*)$", var.pipeline_role == null ? "" : var.pipeline_role) :
      contains(keys(var.projects), names[0]) ? contains(try(var.projects[names[0]].roles[*].name, []), names[1]) : names[1] != ""
    ])
    error_message = "pipeline_role names no role of that project. Write proj:PROJECT:ROLE, with a name from that project's roles in the input projects."
  }
}

locals {
  # A role's name is no secret, and a sensitive one would hide the whole policy.
  pipeline_role = nonsensitive(sensitive(var.pipeline_role == null ? "" : var.pipeline_role))
}
