# The bootstrap as it was released. A line here never changes or goes.

# An input with a default is written as an optional attribute.
inputs = object({
  admin_password_hash = optional(string, null)
  adopt = optional(object({
    tokens = optional(map(object({
      id         = string
      iat        = number
      nbf        = optional(number)
      generation = optional(string)
    })), {})
  }), null)
  argocd_projects = optional(map(object({
    destination_cluster  = string
    allowed_source_repos = optional(list(string), ["*"])
    allowed_namespaces   = optional(list(string), ["*"])
  })), {})
  argocd_version              = optional(string, null)
  create_namespace            = optional(bool, true)
  helm_values                 = optional(any, [{ argo-cd = {} }])
  helmfile_cmp_enabled        = optional(bool, false)
  image_mirror                = optional(string, null)
  image_pull_secrets          = optional(list(string), [])
  install_timeout             = optional(string, "15m")
  kustomized_helm_cmp_enabled = optional(bool, true)
  namespace                   = optional(string, "argocd")
  pipeline_token              = optional(string, null)
  registered_tokens = optional(map(list(object({
    id  = string
    iat = number
    exp = optional(number)
  }))), {})
  server_secretkey          = optional(string, null)
  server_secretkey_rotation = optional(string, null)
  token_lifetime            = optional(string, null)
  token_renew_before        = optional(string, null)
  token_rotation            = optional(map(string), {})
})

outputs = ["argocd_namespace", "argocd_project_names", "id"]
sensitive_outputs = [
  "argocd_accounts_pipeline_tokens",
  "argocd_admin_password",
  "argocd_auth_token",
  "argocd_server_secretkey",
]

resources = [
  "helm_release.argocd",
  "helm_release.bootstrap",
  "helm_release.projects",
  "helm_release.teardown",
  "kubernetes_config_map_v1_data.in_use",
  "kubernetes_namespace_v1.this",
  "kubernetes_secret_v1.argocd",
  "kubernetes_secret_v1.initial_admin_password",
  "kubernetes_secret_v1.redis",
  "kubernetes_secret_v1_data.argocd",
  "kubernetes_secret_v1_data.from_helm_values",
  "module.admin_password.kubernetes_secret_v1_data.this",
  "module.admin_password.time_static.changed",
  "module.secrets.kubernetes_secret_v1.this[each]",
  "module.token_lists.kubernetes_secret_v1_data.this",
  "module.tokens.random_uuid.id[each]",
  "module.tokens.terraform_data.adopted[each]",
  "module.tokens.time_rotating.renewal[each]",
  "module.tokens.time_static.issued[each]",
  "random_password.admin",
  "random_password.argocd_server_secretkey",
  "random_password.redis",
  "random_password.rotated_server_secretkey",
  "terraform_data.first_namespace",
  "terraform_data.found",
  "terraform_data.installed",
  "terraform_data.key_generation",
  "terraform_data.pipeline_token_checked",
  "time_static.iat",
]
