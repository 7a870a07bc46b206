# Checks that a pipeline_role other than role:admin exists and takes effect.

variable "pipeline_role" {
  description = "The role that the policy must give the pipeline account. An empty one means none."
  type        = string
  default     = "role:admin"
}

locals {
  # This is false while the role is unknown, so that the other checks still run at plan time.
  pipeline_is_admin = !can(length([[0][var.pipeline_role == "role:admin" ? 1 : 0]]))

  pipeline_grants = [for grant in local.grants : grant if grant.subject == "pipeline"]
  defined_roles   = [for name, _ in local.subjects : name if !local.pipeline_is_admin && startswith(name, "role:")]

  pipeline_role_problems = local.pipeline_is_admin || !local.all_known ? [] : concat(
    [
      for grant in local.pipeline_grants :
      "${grant.place} makes the pipeline account an admin, although pipeline_role is ${jsonencode(var.pipeline_role)}. Remove that line."
      if contains(["role:admin", "admin"], grant.role) && grant.role != var.pipeline_role
    ],
    var.pipeline_role == "" ? [] : !contains(local.pipeline_grants[*].role, var.pipeline_role) ? [
      "No line gives the pipeline account ${jsonencode(var.pipeline_role)}, which is its pipeline_role. Leave policy.pipeline.csv as the module sets it."
      ] : can(local.undefined_roles[var.pipeline_role]) || var.pipeline_role == "pipeline" ? [
      "pipeline_role is ${jsonencode(var.pipeline_role)}, which no line defines. The roles are ${join(", ", slice(local.defined_roles, 0, min(20, length(local.defined_roles))))}. For no role, write \"\"."
    ] : [],
  )
}
