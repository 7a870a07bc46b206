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

locals {
  # An account's name may have capitals and underscores, which a Secret's cannot. A digest keeps such names apart.
  secrets = {
    for account in setsubtract(var.accounts, local.accounts) : account => join("-", compact([
      "argocd-token",
      trim(replace(lower(account), "_", "-"), "-"),
      can(regex("^[a-z0-9]([-a-z0-9]*[a-z0-9])?$", account)) ? "" : substr(sha256(account), 0, 6),
    ]))
  }
}

output "secrets" {
  description = "Account => the name of the Secret that holds its token. It is empty if Terraform issues the tokens."
  value       = local.secrets
}

output "issuing" {
  description = "The accounts and the lifetime, as charts/tokens takes them."
  value = {
    accounts = {
      for account in var.accounts : account => {
        rotation = nonsensitive(sensitive(lookup(var.token_rotation, account, "")))
        secret   = lookup(local.secrets, account, "")
      }
    }
    lifetimeSeconds    = 60 * local.lifetime_minutes
    renewBeforeSeconds = 60 * local.renew_before_minutes
  }

  precondition {
    condition     = !local.expires || length(var.accounts) == 0 || local.renew_before_minutes < local.lifetime_minutes
    error_message = "token_renew_before must be shorter than token_lifetime, or every apply would renew the token."
  }
}
