# What every environment runs.

module "bootstrap" {
  source = "../../../../bootstrap"
}

module "argocd" {
  source = "../../../.."

  cluster_name   = var.cluster_name
  base_domain    = "example.com"
  argocd_version = var.argocd_version
  admin_enabled  = true

  namespace                = module.bootstrap.argocd_namespace
  server_secretkey         = module.bootstrap.argocd_server_secretkey
  accounts_pipeline_tokens = module.bootstrap.argocd_accounts_pipeline_tokens
}
