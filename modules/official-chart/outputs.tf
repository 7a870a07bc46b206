output "values" {
  description = "The chart values, with what the official chart needs to be as safe as the bundled one."
  value       = [var.values, merge(var.values, local.openshift_values, local.policy_values)][var.enabled ? 1 : 0]
}
