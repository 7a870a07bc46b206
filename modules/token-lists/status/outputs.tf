output "attempt" {
  description = "Text for the releases' values. It changes whenever they must run again."
  value       = local.is_settled ? lookup(local.report, "attempt", "") : timestamp()
}

# If argocd-secret was deleted, the provider does not notice that our keys went with it. timestamp() then makes
# the name unknown, which replaces the resources that use it, and so writes the keys again. A replacement first
# deletes the keys, so a Secret of which nothing is known until apply is assumed to exist.
output "secret_name" {
  description = "The name of argocd-secret, for the resources that write keys to it."
  value       = can(length([[0][local.secret_is_gone ? 1 : 0]])) ? "argocd-secret" : "argocd-secret${substr(timestamp(), 0, 0)}"
}

output "unseen_keys" {
  description = "Those of `foreign_keys` that the last apply did not find."
  value       = local.unseen_keys
}
