# The bootstrap's outputs, for a call with `install`. Each waits for the first install.

output "argocd_namespace" {
  description = "The namespace that Argo CD runs in."
  value       = var.install ? module.bootstrap[0].argocd_namespace : local.namespace
}

output "argocd_project_names" {
  description = "With `install`: the names of `argocd_projects`, in lexical order."
  value       = var.install ? module.bootstrap[0].argocd_project_names : null
}

output "argocd_auth_token" {
  description = "With `install`: the pipeline account's JWT. Null with `secrets_in_state = false`."
  value       = var.install ? module.bootstrap[0].argocd_auth_token : null
  sensitive   = true
}

output "argocd_admin_password" {
  description = "With `install`: the generated admin password. Null when a hash was supplied, and with `secrets_in_state = false`. After an adoption, the initial password, if its Secret was still there."
  value       = var.install && !module.values.sets_admin_password ? module.bootstrap[0].argocd_admin_password : null
  sensitive   = true
}

output "argocd_server_secretkey" {
  description = "With `install`: the signing key. Null with `secrets_in_state = false`."
  value       = var.install ? module.bootstrap[0].argocd_server_secretkey : null
  sensitive   = true
}

output "argocd_accounts_pipeline_tokens" {
  description = "With `install`: the pipeline token's list entry, or the name of its Secret, as JSON."
  value       = var.install ? module.bootstrap[0].argocd_accounts_pipeline_tokens : null
  sensitive   = true
}
