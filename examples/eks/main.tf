# Amazon EKS: logins through Cognito, an IAM role for the repo server, and replicated components.

module "argocd" {
  source  = "../.."
  install = true

  cluster_name   = var.cluster_name
  base_domain    = var.base_domain
  cluster_issuer = "letsencrypt-prod"

  oidc = {
    name         = "Cognito"
    issuer       = "https://cognito-idp.${var.region}.amazonaws.com/${var.user_pool_id}"
    clientID     = var.oidc_client_id
    clientSecret = var.oidc_client_secret
    # Cognito refuses the scope groups, which Argo CD asks for by default.
    requestedScopes = ["openid", "profile", "email"]
  }
  rbac = {
    scopes     = "[cognito:groups]"
    policy_csv = "g, argocd-admin, role:admin"
  }

  repo_server_iam_role_arn = var.repo_server_iam_role_arn

  high_availability = {
    enabled     = true
    repo_server = { autoscaling = { enabled = true, max_replicas = 4 } }
  }
}
