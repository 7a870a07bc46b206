output "namespace" {
  description = "The namespace, for your Secrets and for `argocd-stack.toml`."
  value       = local.namespace
}

output "service_account" {
  description = "The name of the Jobs' ServiceAccount, for a cloud role's trust policy."
  value       = kubernetes_service_account_v1.runner.metadata[0].name
}
