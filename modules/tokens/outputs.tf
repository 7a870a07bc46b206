output "tokens" {
  description = "Account => JWT."
  value       = { for account, text in local.unsigned : account => "${text}.${module.hmac.signatures[account]}" }
  sensitive   = true
}

output "entries" {
  description = "Account => the token's entry for its token list, and its generation."
  value       = { for account, entry in local.entries : account => merge(entry, { generation = local.generations[account] }) }
  sensitive   = true
}
