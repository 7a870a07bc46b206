# Merges Terraform's tokens into the lists in argocd-secret, which Argo CD and the CLI write too.
#
# A ledger beside the lists holds what Terraform has registered. Only a difference between the
# ledger and var.tokens changes a list, so others' tokens stay and a revoked one stays revoked.

locals {
  ledger_key = "argocd-stack.tokens.${var.owner}"
}

data "kubernetes_secret_v1" "at_plan" {
  metadata {
    name      = var.secret_name
    namespace = var.namespace
  }
}

locals {
  at_plan  = coalesce(data.kubernetes_secret_v1.at_plan.data, {})
  recorded = jsondecode(lookup(local.at_plan, local.ledger_key, "{}"))

  # An account stays in the ledger forever. Without it, its list would leave argocd-secret, along with the
  # tokens that others have added.
  ledger = {
    for account in setunion(keys(local.recorded), keys(var.tokens)) : account => concat(
      [for token in try(var.tokens[account], []) : token],
      # After a renewal, the earlier tokens of the same generation stay until they expire. modules/tokens
      # explains generations.
      [for old in try(local.recorded[account], []) : old if
        !contains(try(var.tokens[account][*].id, []), old.id) && anytrue([
          for token in try(var.tokens[account], []) :
          token.generation != null && token.generation == old.generation && coalesce(old.exp, 0) > token.iat
        ])
      ],
    )
  }
  list_keys = { for account in keys(local.ledger) : account => "accounts.${account}.tokens" }

  must_write = jsonencode(local.ledger) != lookup(local.at_plan, local.ledger_key, "") || length(setsubtract(values(local.list_keys), keys(local.at_plan))) > 0
}

# When there is something to write, timestamp() puts this read off until apply: a saved plan must
# not undo what was minted or revoked since it was made.
data "kubernetes_secret_v1" "at_write" {
  metadata {
    name      = nonsensitive(local.must_write) ? "${var.secret_name}${substr(timestamp(), 0, 0)}" : var.secret_name
    namespace = var.namespace
  }
}

locals {
  at_write = coalesce(data.kubernetes_secret_v1.at_write.data, {})
  texts    = { for account, key in local.list_keys : account => coalesce(lookup(local.at_write, key, ""), "[]") }
  listed   = { for account, text in local.texts : account => try([for token in jsondecode(text) : token], []) }

  added = {
    for account, tokens in local.ledger : account => [
      for token in tokens : { for field, value in token : field => value if value != null && field != "generation" }
      if !contains(concat(try(local.recorded[account][*].id, []), local.listed[account][*].id), token.id)
    ]
  }
  kept = {
    for account, tokens in local.listed : account => [
      for token in tokens : token
      if contains(local.ledger[account][*].id, token.id) || !contains(try(local.recorded[account][*].id, []), token.id)
    ]
  }

  # An unchanged list keeps its bytes, or the plan would never be empty.
  lists = {
    for account, key in local.list_keys : key => (
      length(local.added[account]) == 0 && length(local.kept[account]) == length(local.listed[account])
      ? local.texts[account]
      : jsonencode(concat(local.kept[account], local.added[account]))
    )
  }
}

resource "kubernetes_secret_v1_data" "this" {
  metadata {
    name      = var.secret_name
    namespace = var.namespace
  }
  data          = sensitive(merge(local.lists, { (local.ledger_key) = jsonencode(local.ledger) }))
  field_manager = "argocd-stack-${var.owner}-tokens"
  force         = true
}
