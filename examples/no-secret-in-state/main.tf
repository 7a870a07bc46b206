# Single sign-on, a private repository and tokens that renew themselves, with no secret in the state or in a plan.
# modules/secret needs Terraform or OpenTofu 1.11. Under 1.9, have something else write the two Secrets.

# The Secrets must exist before the first install, so the namespace is made here and not by the module.
resource "kubernetes_namespace_v1" "argocd" {
  metadata {
    name = "argocd"
  }
}

# The values may as well come from an ephemeral resource, such as Vault's. After changing one, raise `revision`.
module "oidc_secret" {
  source = "../../modules/secret"

  name      = "company-sso"
  namespace = kubernetes_namespace_v1.argocd.metadata[0].name
  data      = { clientSecret = var.oidc_client_secret }
  revision  = 1
}

module "platform_repository" {
  source = "../../modules/secret"

  name      = "platform-repository"
  namespace = kubernetes_namespace_v1.argocd.metadata[0].name
  kind      = "repository"
  data      = { url = "https://git.example.com/platform.git", username = "argocd", password = var.git_password }
  revision  = 1
}

module "argocd" {
  source           = "../.."
  install          = true
  secrets_in_state = false

  namespace        = kubernetes_namespace_v1.argocd.metadata[0].name
  create_namespace = false

  hostname = "argocd.example.com"
  ingress  = { class = "traefik" }

  oidc = {
    name         = "Company SSO"
    issuer       = var.oidc_issuer
    clientID     = var.oidc_client_id
    clientSecret = format("$%s:clientSecret", module.oidc_secret.name)
  }
  oidc_skip_tls_verify = false

  repositories = {
    platform = { existingSecret = module.platform_repository.name }
  }

  extra_accounts = ["ci"]
  token_lifetime = "7d"
}
