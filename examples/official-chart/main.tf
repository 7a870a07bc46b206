# Hands over to the official argo-cd chart, here for Dex, which the bundled chart lacks.

module "argocd" {
  source  = "../.."
  install = true

  hostname = "argocd.example.com"
  ingress  = { class = "traefik" }

  chart_source = { repository = var.chart_repository, chart = "argo-cd", version = "10.1.1" }
  # That chart's own Argo CD, v3.4.4, has known critical vulnerabilities.
  argocd_version = "v3.4.15"

  helm_values = [{
    argo-cd = {
      configs = {
        secret = { extra = { "dex.github.clientSecret" = var.github_client_secret } }
        cm = {
          "dex.config" = yamlencode({
            connectors = [{
              type = "github"
              id   = "github"
              name = "GitHub"
              config = {
                clientID     = var.github_client_id
                clientSecret = "$dex.github.clientSecret"
                orgs         = [{ name = var.github_organization }]
              }
            }]
          })
        }
      }
    }
  }]

  rbac = { policy_csv = "g, ${var.github_organization}:argocd-admin, role:admin" }
}
