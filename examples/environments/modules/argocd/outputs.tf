output "admin_password" {
  description = "The password of the user admin."
  value       = module.argocd.argocd_admin_password
  sensitive   = true
}
