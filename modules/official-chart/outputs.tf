output "values" {
  description = "The chart values, with what the official chart needs to be as safe as the bundled one."
  value       = merge(var.values, local.openshift_values)
}

output "network_policies" {
  description = "NetworkPolicies for the handover's release. As `extraObjects`, they would replace a wrapper chart's own list."
  value       = local.policies
}
