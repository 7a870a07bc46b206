locals {
  problems = concat(local.name_problems, local.helmfile_problems)
}

output "values" {
  description = "The chart values with the plugins in them."
  value       = merge(var.values, { for key, value in local.additions : key => value if length(local.plugins) > 0 })

  precondition {
    condition     = length(local.problems) == 0
    error_message = join("\n", local.problems)
  }
}

output "secret_name" {
  description = "The name of the Secret that the helmfile sidecar reads."
  value       = local.secret_name
}

output "secret_data" {
  description = "That Secret's content."
  value       = sensitive({ for name, values in local.secret_data : name => values[0] == null ? "" : values[0] })
  sensitive   = true
}

output "named_secrets" {
  description = "The user's own Secrets that the helmfile sidecar reads, as charts/tokens takes them."
  value = [
    for variable in local.variables :
    { name = variable.secret, key = variable.key, labels = {}, input = "helmfile_cmp_env_variables (${variable.name})", readBy = "repoServer" }
    if var.enabled.helmfile && !variable.literal
  ]
}
