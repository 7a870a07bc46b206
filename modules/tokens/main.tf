# Issues one Argo CD API token for each account, or leaves that to the Job of charts/tokens.

locals {
  accounts = toset([for account in var.accounts : account if var.in_state])

  minutes = {
    for name, text in { lifetime = var.token_lifetime, renew_before = var.token_renew_before } :
    name => tonumber(regex("^[0-9]+", text)) * { d = 1440, h = 60, m = 1 }[substr(text, -1, 1)] if text != null
  }
  expires              = var.token_lifetime != null
  lifetime_minutes     = lookup(local.minutes, "lifetime", 0)
  renew_before_minutes = lookup(local.minutes, "renew_before", ceil(local.lifetime_minutes / 3))

  # A new signing key or token_rotation starts a new generation, which revokes the account's earlier tokens. A
  # renewal keeps the generation, so the previous token stays valid until it expires.
  generations = {
    for account in local.accounts :
    account => substr(sha256(jsonencode([var.key, lookup(var.token_rotation, account, "")])), 0, 16)
  }
}

resource "time_rotating" "renewal" {
  for_each = toset([for account in local.accounts : account if local.expires])

  rotation_minutes = max(1, local.lifetime_minutes - local.renew_before_minutes)
  triggers = {
    generation = local.generations[each.key]
    lifetime   = local.lifetime_minutes
  }
}

resource "time_static" "issued" {
  for_each = local.accounts

  triggers = {
    generation = local.generations[each.key]
    lifetime   = local.lifetime_minutes
    period     = local.expires ? time_rotating.renewal[each.key].id : ""
  }
}

resource "random_uuid" "id" {
  for_each = local.accounts

  keepers = time_static.issued[each.key].triggers
}

# Remembers an adopted token, so that it stays when `adopt` is removed. A token without a generation was never
# rotated, so it is kept only while token_rotation has no entry for its account.
resource "terraform_data" "adopted" {
  for_each = local.accounts

  input = [
    for account, token in var.adopted : token
    if account == each.key && !local.expires && nonsensitive(sensitive(
      token.generation == null ? !can(var.token_rotation[account]) : token.generation == local.generations[each.key]
    ))
  ]
  triggers_replace = [local.generations[each.key], local.lifetime_minutes]

  lifecycle {
    ignore_changes = [input]
  }
}

locals {
  adopted = { for account in local.accounts : account => one(terraform_data.adopted[account].input) }

  entries = {
    for account in local.accounts : account => merge(
      {
        id  = local.adopted[account] == null ? random_uuid.id[account].result : local.adopted[account].id
        iat = local.adopted[account] == null ? time_static.issued[account].unix : local.adopted[account].iat
      },
      { for claim in ["exp"] : claim => time_static.issued[account].unix + 60 * local.lifetime_minutes if local.expires },
    )
  }

  # Tokens have no nbf claim. Argo CD checks it strictly, so a server whose clock is behind would refuse a new
  # token.
  unsigned = {
    for account, entry in local.entries : account => join(".", [
      for part in [
        { alg = "HS256", typ = "JWT" },
        merge(
          { iss = "argocd", sub = account, jti = entry.id },
          { for claim, time in entry : claim => time if claim != "id" },
          { for token in terraform_data.adopted[account].input : "nbf" => token.nbf if token.nbf != null },
        ),
      ] : replace(replace(replace(base64encode(jsonencode(part)), "=", ""), "+", "-"), "/", "_")
    ])
  }
}

module "hmac" {
  source = "../hmac"

  key_base64      = base64encode(var.key)
  messages_base64 = { for account, text in local.unsigned : account => base64encode(text) }
}
