output "url" {
  description = "Argo CD's address."
  value       = module.argocd.url
}

output "token_secrets" {
  description = "For each account, the Secret whose key `token` holds its current token."
  value       = module.argocd.token_secrets
}
