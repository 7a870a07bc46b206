output "id" {
  description = "Known once the password is written."
  value       = one(kubernetes_secret_v1_data.this[*].id)
}
