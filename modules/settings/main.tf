# The root module's inputs as layers of chart values.

locals {
  long_host  = join(".", compact(["argocd", var.subdomain, var.cluster_name, var.base_domain]))
  short_host = join(".", compact(["argocd", var.subdomain, var.base_domain]))
  url        = "https://${local.long_host}"

  # The chart's key for each component whose name in the inputs differs from it.
  component_keys = { application_set = "applicationSet", repo_server = "repoServer" }

  # Whether each optional input is set. One that is unknown until apply counts as set, so that the keys of the
  # chart values are known at plan time.
  given = {
    for name, value in {
      aad_binding     = var.repo_server_aadpodidbinding
      azure_client_id = var.repo_server_azure_workload_identity_clientid
      iam_role        = var.repo_server_iam_role_arn
      known_hosts     = var.ssh_known_hosts
    } : name => can(length([trimspace(value)]))
  }

  settings_layer = {
    global = { domain = local.short_host }
    configs = merge(
      {
        cm = merge(
          {
            url             = local.url
            additionalUrls  = yamlencode(["https://${local.short_host}"])
            "admin.enabled" = var.admin_enabled
            "exec.enabled"  = var.exec_enabled
          },
          { for account in toset(var.extra_accounts) : "accounts.${account}" => "apiKey" },
          local.oidc_settings,
        )
      },
      { for key in ["ssh"] : key => { knownHosts = replace(trimprefix(var.ssh_known_hosts, "\ufeff"), "\r\n", "\n") } if local.given.known_hosts },
    )
  }

  ingress_layer = {
    server = {
      ingress = {
        enabled    = true
        hostname   = local.long_host
        extraHosts = [{ name = local.short_host, path = "/" }]
        extraTls   = [{ hosts = [local.long_host, local.short_host], secretName = "argocd-tls" }]
        annotations = {
          "cert-manager.io/cluster-issuer"                   = var.cluster_issuer
          "traefik.ingress.kubernetes.io/router.entrypoints" = "websecure"
          "traefik.ingress.kubernetes.io/router.tls"         = "true"
          # GKE makes a public load balancer of an Ingress that has no class. This keeps it from serving plain HTTP.
          "kubernetes.io/ingress.allow-http" = "false"
        }
      }
    }
  }

  resources_layer = {
    for component, given in var.resources :
    lookup(local.component_keys, component, component) => {
      resources = {
        for kind, amounts in given : kind => { for name, amount in amounts : name => amount if amount != null }
        if amounts.cpu != null || amounts.memory != null
      }
    } if !endswith(component, "_cmp")
  }

  identity_layer = {
    repoServer = {
      serviceAccount = {
        annotations = merge(
          local.given.iam_role ? { "eks.amazonaws.com/role-arn" = var.repo_server_iam_role_arn } : {},
          local.given.azure_client_id ? { "azure.workload.identity/client-id" = var.repo_server_azure_workload_identity_clientid } : {},
        )
      }
      podLabels = merge(
        local.given.azure_client_id ? { "azure.workload.identity/use" = "true" } : {},
        local.given.aad_binding ? { aadpodidbinding = var.repo_server_aadpodidbinding } : {},
      )
    }
  }
}
