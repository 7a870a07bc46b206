# Azure AKS: logins through Entra ID, and a workload identity for the repo server.

module "argocd" {
  source  = "../.."
  install = true

  cluster_name   = var.cluster_name
  base_domain    = var.base_domain
  cluster_issuer = "letsencrypt-prod"

  oidc = {
    name                   = "Entra ID"
    issuer                 = "https://login.microsoftonline.com/${var.tenant_id}/v2.0"
    clientID               = var.oidc_client_id
    clientSecret           = var.oidc_client_secret
    requestedScopes        = ["openid", "profile", "email"]
    requestedIDTokenClaims = { groups = { essential = true } }
  }
  # Entra ID names a group by its object id.
  rbac = { policy_csv = "g, ${var.admin_group_id}, role:admin" }

  repo_server_azure_workload_identity_clientid = var.repo_server_client_id
}
