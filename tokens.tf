module "tokens" {
  source = "./modules/tokens"

  accounts           = var.extra_accounts
  key                = var.server_secretkey
  token_lifetime     = var.token_lifetime
  token_renew_before = var.token_renew_before
  token_rotation     = var.token_rotation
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
