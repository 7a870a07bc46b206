# Teams share one Argo CD. Each has a project that allows its own repositories and namespaces, and no
# cluster-scoped resource. So Terraform makes the namespaces.

locals {
  teams = {
    shop    = { group = "shop-developers" }
    billing = { group = "billing-developers" }
  }
}

resource "kubernetes_namespace_v1" "team" {
  for_each = local.teams

  metadata {
    name = each.key
  }
}

module "argocd" {
  source  = "../.."
  install = true

  hostname = "argocd.example.com"
  ingress  = { class = "traefik" }

  oidc = {
    name            = "Company SSO"
    issuer          = var.oidc_issuer
    clientID        = var.oidc_client_id
    clientSecret    = var.oidc_client_secret
    requestedScopes = ["openid", "profile", "email", "groups"]
  }
  oidc_skip_tls_verify = false
  rbac                 = { scopes = "[groups]", policy_csv = "g, platform-team, role:admin" }

  projects = merge(
    # Argo CD's project `default` allows everything. An empty entry closes it.
    { default = {} },
    {
      for name, team in local.teams : name => {
        sourceRepos  = ["https://git.example.com/${name}/*"]
        destinations = [{ name = "in-cluster", namespace = name }]
        roles = [
          {
            name     = "developer"
            groups   = [team.group]
            policies = [for action in ["get", "sync"] : "p, proj:${name}:developer, applications, ${action}, ${name}/*, allow"]
          },
          # For the team's pipeline: argocd-stack token mint --project shop --role ci
          {
            name     = "ci"
            policies = [for action in ["get", "sync"] : "p, proj:${name}:ci, applications, ${action}, ${name}/*, allow"]
          },
        ]
      }
    },
  )

  # A team's broken commit should not fail the platform's apply, so it does not wait for these.
  applications = {
    for name, namespace in kubernetes_namespace_v1.team : name => {
      project     = name
      source      = { repoURL = "https://git.example.com/${name}/deploy.git", path = "." }
      destination = { namespace = namespace.metadata[0].name }
      syncPolicy  = { automated = { prune = true, selfHeal = true } }
      wait        = false
    }
  }
}
