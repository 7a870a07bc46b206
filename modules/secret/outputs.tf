output "name" {
  description = "The Secret's name. It is known at plan time, and whatever refers to it waits for the Secret."
  value       = kubernetes_secret_v1.this.metadata[0].name
}
