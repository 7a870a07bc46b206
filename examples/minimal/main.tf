# The least that gives an Argo CD that manages itself, and a login.

module "bootstrap" {
  source = "../../bootstrap"
}

module "argocd" {
  source = "../.."

  cluster_name = "demo"
  base_domain  = "example.com"

  namespace                = module.bootstrap.argocd_namespace
  server_secretkey         = module.bootstrap.argocd_server_secretkey
  accounts_pipeline_tokens = module.bootstrap.argocd_accounts_pipeline_tokens

  admin_enabled = true
}
