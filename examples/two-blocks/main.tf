# Two blocks are needed when a setting of Argo CD comes from something that Argo CD itself deploys, as the OIDC
# issuer does here. With one block that would be a cycle, since its first install takes every setting.

module "bootstrap" {
  source = "../../bootstrap"
}

# Replace this with your module that deploys the issuer. It would do so through the argocd provider, which logs
# in with module.bootstrap.argocd_auth_token: see docs/providers.md.
resource "terraform_data" "issuer" {
  input = { url = "https://sso.example.com/realms/main", client_id = "argocd" }

  depends_on = [module.bootstrap]
}

module "argocd" {
  source = "../.."

  hostname = "argocd.example.com"
  ingress  = { class = "traefik" }

  namespace                = module.bootstrap.argocd_namespace
  server_secretkey         = module.bootstrap.argocd_server_secretkey
  accounts_pipeline_tokens = module.bootstrap.argocd_accounts_pipeline_tokens
  dependency_ids           = { issuer = terraform_data.issuer.id }

  oidc = {
    issuer   = terraform_data.issuer.output.url
    clientID = terraform_data.issuer.output.client_id
  }
  oidc_skip_tls_verify = false
}
