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
  description = "Account => JWT, for `extra_accounts`."
  value       = module.tokens.tokens
  sensitive   = true
  depends_on  = [terraform_data.handed_over]
}
