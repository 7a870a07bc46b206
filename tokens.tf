module "tokens" {
  source = "./modules/tokens"

  accounts           = var.extra_accounts
  key                = local.server_secretkey
  token_lifetime     = var.token_lifetime
  token_renew_before = var.token_renew_before
  token_rotation     = { for account, text in var.token_rotation : account => text if !var.install || account != "pipeline" }
  adopted            = try(var.adopt.tokens, {})
}

module "token_lists" {
  source = "./modules/token-lists"

  namespace   = local.namespace
  secret_name = local.argocd_secret_name
  owner       = "final"
  tokens      = { for account in toset(var.extra_accounts) : account => [module.tokens.entries[account]] }

  depends_on = [terraform_data.bootstrapped]
}
