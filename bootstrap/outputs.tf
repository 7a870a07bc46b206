# Each of these outputs waits for the install, so whatever uses one runs after it.

output "id" {
  description = "An entry for other modules' `dependency_ids`, known once Argo CD and the projects exist."
  value       = terraform_data.installed.id
}

output "argocd_namespace" {
  description = "The namespace that Argo CD runs in."
  value       = local.namespace
  depends_on  = [terraform_data.installed]
}

output "argocd_project_names" {
  description = "The names of the AppProjects, in lexical order."
  value       = sort(keys(var.argocd_projects))
  depends_on  = [terraform_data.installed]
}

output "argocd_server_secretkey" {
  description = "The signing key, for the root module's `server_secretkey`. Null with `secrets_in_state = false`."
  value       = var.secrets_in_state ? local.server_secretkey : null
  sensitive   = true
  depends_on  = [terraform_data.installed]
}

output "argocd_auth_token" {
  description = "The pipeline account's JWT. Null with `secrets_in_state = false`."
  value       = var.secrets_in_state ? local.pipeline_token : null
  sensitive   = true
  depends_on  = [terraform_data.installed]
}

output "argocd_accounts_pipeline_tokens" {
  description = "The pipeline token's list entry as JSON, or the name of its Secret, for the root module's `accounts_pipeline_tokens`."
  value       = local.pipeline_tokens
  sensitive   = true
  # The root module needs this output. So a destroy stops Argo CD only after that module's cascades have ended.
  depends_on = [terraform_data.installed, kubernetes_config_map_v1_data.in_use]
}

output "argocd_admin_password" {
  description = "The generated admin password. Null when a hash was supplied, and with `secrets_in_state = false`. After an adoption, the initial password, if its Secret was still there."
  value       = var.secrets_in_state ? (local.admin_password == "" ? null : local.admin_password) : null
  sensitive   = true
  depends_on  = [terraform_data.installed]
}

output "token_secrets" {
  description = "With `secrets_in_state = false`: `pipeline` => the name of the Secret whose key `token` holds its JWT."
  value       = module.tokens.secrets
  depends_on  = [terraform_data.installed]
}
