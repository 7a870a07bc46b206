# The least that gives an Argo CD that manages itself, and a login.

module "argocd" {
  source  = "../.."
  install = true

  cluster_name = "demo"
  base_domain  = "example.com"

  admin_enabled = true
}
