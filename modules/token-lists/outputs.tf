output "id" {
  description = "Known once the lists are written."
  value       = kubernetes_secret_v1_data.this.id
}
