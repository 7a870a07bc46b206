# The final module as it was released. A line here never changes or goes.

# An input with a default is written as an optional attribute.
inputs = object({
  accounts_pipeline_tokens = string
  admin_enabled            = optional(bool, false)
  adopt = optional(object({
    tokens = optional(map(object({
      id         = string
      iat        = number
      nbf        = optional(number)
      generation = optional(string)
    })), {})
  }), null)
  app_autosync         = optional(map(bool), { allow_empty = false, prune = true, self_heal = true })
  argocd_labels        = optional(map(string), {})
  argocd_namespace     = optional(string, null)
  argocd_project       = optional(string, null)
  argocd_version       = optional(string, null)
  base_domain          = string
  chart_source         = optional(map(string), null)
  cluster_issuer       = optional(string, "selfsigned-issuer")
  cluster_name         = string
  dependency_ids       = optional(map(string), {})
  exec_enabled         = optional(bool, false)
  extra_accounts       = optional(list(string), [])
  handover_timeout     = optional(string, "15m")
  helm_values          = optional(any, [])
  helmfile_cmp_age_key = optional(string, null)
  helmfile_cmp_enabled = optional(bool, true)
  helmfile_cmp_env_variables = optional(list(object({
    name  = optional(string)
    value = optional(string)
    valueFrom = optional(object({
      secretKeyRef = optional(object({ name = optional(string), key = optional(string) }))
    }))
  })), [])
  helmfile_cmp_version        = optional(string, null)
  high_availability           = optional(any, { enabled = false })
  image_mirror                = optional(string, null)
  image_pull_secrets          = optional(list(string), [])
  kustomized_helm_cmp_enabled = optional(bool, true)
  namespace                   = optional(string, null)
  oidc                        = optional(any, null)
  oidc_skip_tls_verify        = optional(bool, null)
  rbac = optional(object({
    scopes         = optional(string, "[groups, cognito:groups, roles]")
    policy_default = optional(string, "")
    policy_csv     = optional(string, "g, pipeline, role:admin\ng, argocd-admin, role:admin\ng, devops-stack-admins, role:admin\n")
  }), {})
  repo_server_aadpodidbinding                  = optional(string, null)
  repo_server_azure_workload_identity_clientid = optional(string, null)
  repo_server_iam_role_arn                     = optional(string, null)
  repositories                                 = optional(map(map(string)), {})
  repository_credentials                       = optional(map(map(string)), {})
  resources = optional(object({
    application_set = optional(object({
      requests = optional(object({ cpu = optional(string, "100m"), memory = optional(string, "128Mi") }), {})
      limits   = optional(object({ cpu = optional(string), memory = optional(string) }), {})
    }), {})
    controller = optional(object({
      requests = optional(object({ cpu = optional(string, "500m"), memory = optional(string, "512Mi") }), {})
      limits   = optional(object({ cpu = optional(string), memory = optional(string) }), {})
    }), {})
    notifications = optional(object({
      requests = optional(object({ cpu = optional(string, "100m"), memory = optional(string, "128Mi") }), {})
      limits   = optional(object({ cpu = optional(string), memory = optional(string) }), {})
    }), {})
    repo_server = optional(object({
      requests = optional(object({ cpu = optional(string, "200m"), memory = optional(string, "128Mi") }), {})
      limits   = optional(object({ cpu = optional(string), memory = optional(string) }), {})
    }), {})
    kustomized_helm_cmp = optional(object({
      requests = optional(object({ cpu = optional(string, "100m"), memory = optional(string, "128Mi") }), {})
      limits   = optional(object({ cpu = optional(string), memory = optional(string) }), {})
    }), {})
    helmfile_cmp = optional(object({
      requests = optional(object({ cpu = optional(string, "100m"), memory = optional(string, "128Mi") }), {})
      limits   = optional(object({ cpu = optional(string), memory = optional(string) }), {})
    }), {})
    server = optional(object({
      requests = optional(object({ cpu = optional(string, "50m"), memory = optional(string, "128Mi") }), {})
      limits   = optional(object({ cpu = optional(string), memory = optional(string) }), {})
    }), {})
    redis = optional(object({
      requests = optional(object({ cpu = optional(string, "200m"), memory = optional(string, "256Mi") }), {})
      limits   = optional(object({ cpu = optional(string), memory = optional(string) }), {})
    }), {})
  }), {})
  server_secretkey   = string
  ssh_known_hosts    = optional(string, null)
  subdomain          = optional(string, "apps")
  target_revision    = optional(string, null)
  token_lifetime     = optional(string, null)
  token_renew_before = optional(string, null)
  token_rotation     = optional(map(string), {})
})

outputs           = ["id", "url", "values"]
sensitive_outputs = ["extra_tokens"]

resources = [
  "helm_release.handover",
  "helm_release.verdict",
  "helm_release.wait",
  "kubernetes_config_map_v1.chart",
  "kubernetes_secret_v1.helmfile_cmp",
  "kubernetes_secret_v1_data.argocd",
  "kubernetes_secret_v1_data.checksum_salt",
  "module.admin_password[0].kubernetes_secret_v1_data.this",
  "module.admin_password[0].time_static.changed",
  "module.secrets.kubernetes_secret_v1.this[each]",
  "module.token_lists.kubernetes_secret_v1_data.this",
  "module.tokens.random_uuid.id[each]",
  "module.tokens.terraform_data.adopted[each]",
  "module.tokens.time_rotating.renewal[each]",
  "module.tokens.time_static.issued[each]",
  "random_password.checksum_salt",
  "terraform_data.adopted",
  "terraform_data.bootstrapped",
  "terraform_data.dependencies",
  "terraform_data.handed_over",
  "terraform_data.inputs_checked",
  "terraform_data.origin",
]
