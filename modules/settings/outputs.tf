output "layers" {
  description = "Maps of chart values, to be merged in order, under the user's."
  value = concat(
    [local.settings_layer, local.ingress_layer, local.resources_layer],
    local.high_availability_layers,
    [local.identity_layer, local.monitoring_layer],
  )
}

output "url" {
  description = "Argo CD's address."
  value       = local.url
}

output "dashboard_values" {
  description = "The merged `extraObjects` with the Grafana dashboard added, or nothing if no component is monitored."
  value       = local.dashboard_values
}

output "oidc" {
  description = "What was found in the input `oidc`."
  value = {
    problems        = local.oidc_problems
    unknown_keys    = module.oidc_config.unknown_keys
    trust_is_chosen = local.oidc_trust_is_chosen
    secret_is_ours  = local.oidc_secret_is_ours
  }
}

output "oidc_secret_data" {
  description = "The OIDC client secret, as keys for argocd-secret."
  value       = local.oidc_secret_data
}

output "sso_settings" {
  description = "Which of `oidc.config` and `dex.config` the merged values have."
  value       = local.sso_settings
}
