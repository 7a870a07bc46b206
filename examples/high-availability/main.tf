# An Argo CD that outlives the loss of a pod or a node. It needs three nodes, and a metrics server.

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

  high_availability = {
    enabled     = true
    controller  = { replicas = 2 }
    server      = { replicas = 3 }
    repo_server = { autoscaling = { enabled = true, min_replicas = 2, max_replicas = 6 } }
  }
}
