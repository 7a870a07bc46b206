output "id" {
  description = "An entry for other modules' `dependency_ids`, known once the handover is done."
  value       = terraform_data.handed_over.id
}

output "url" {
  description = "Argo CD's address: `url` in `argocd-cm`, with the host and any root path."
  value       = module.settings.url
}

output "values" {
  description = "The merged chart values, as YAML. They hold no secret."
  value       = yamlencode(local.values)
}

output "extra_tokens" {
  description = "Account => JWT, for `extra_accounts`. Null with `secrets_in_state = false`."
  value       = var.secrets_in_state ? module.tokens.tokens : null
  sensitive   = true
  depends_on  = [terraform_data.handed_over]
}

output "token_secrets" {
  description = "With `secrets_in_state = false`: account => the name of the Secret whose key `token` holds its JWT, for `extra_accounts`, and with `install` for `pipeline`."
  value       = merge(module.tokens.secrets, module.bootstrap[*].token_secrets...)
  depends_on  = [terraform_data.handed_over]
}
