# What every environment runs.

module "argocd" {
  source  = "../../../.."
  install = true

  cluster_name   = var.cluster_name
  base_domain    = "example.com"
  argocd_version = var.argocd_version
  admin_enabled  = true
}
