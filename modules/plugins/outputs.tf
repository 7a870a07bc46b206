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
