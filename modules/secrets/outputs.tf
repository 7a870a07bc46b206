output "id" {
  description = "Known once every Secret exists. Refer to it to wait for them."
  value       = sha256(join(",", [for secret in kubernetes_secret_v1.this : secret.id]))
}
