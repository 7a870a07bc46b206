# The chart values that become keys of argocd-secret.

locals {
  webhook_keys = {
    "configs.secret.githubSecret"          = "webhook.github.secret"
    "configs.secret.gitlabSecret"          = "webhook.gitlab.secret"
    "configs.secret.bitbucketServerSecret" = "webhook.bitbucketserver.secret"
    "configs.secret.bitbucketUUID"         = "webhook.bitbucket.uuid"
    "configs.secret.gogsSecret"            = "webhook.gogs.secret"
    "configs.secret.azureDevops.username"  = "webhook.azuredevops.username"
    "configs.secret.azureDevops.password"  = "webhook.azuredevops.password"
  }
  extra_paths = {
    for path, fact in local.facts : fact.segments[3] => path
    if length(fact.segments) == 4 && startswith(path, "configs.secret.extra.") && fact.kind != "null"
  }

  # The admin password's hash and time have outputs of their own. Each can be given under either of two keys.
  admin_paths = {
    for member, paths in {
      hash  = ["configs.secret.extra.\"admin.password\"", "configs.secret.argocdServerAdminPassword"]
      mtime = ["configs.secret.extra.\"admin.passwordMtime\"", "configs.secret.argocdServerAdminPasswordMtime"]
    } : member => [for path in paths : path if can(local.given[path])]
  }
  admin_password = {
    for member, paths in local.admin_paths : member => try(tostring(local.nodes[paths[0]].value), null)
  }

  argocd_secret_paths = merge(
    { for path, key in local.webhook_keys : key => path if can(local.given[path]) },
    { for key, path in local.extra_paths : key => path if !contains(["admin.password", "admin.passwordMtime"], key) },
  )
  argocd_secret_data = merge(
    { for key, path in local.argocd_secret_paths : key => try(tostring(local.nodes[path].value), "") },
    local.sso_secret_data,
  )

  argocd_secret_problems = concat(
    [
      for key, path in local.extra_paths :
      "${path}: the signing key belongs to the bootstrap, and replacing it here would void every token. Give it as the input server_secretkey."
      if key == "server.secretkey"
    ],
    [
      for key, path in local.extra_paths :
      "${path}: the module keeps the token lists. Use the input ${key == "accounts.pipeline.tokens" ? "accounts_pipeline_tokens" : "extra_accounts"}, or `argocd-stack token mint`."
      if can(regex("^accounts\\..+\\.tokens$", key))
    ],
    [
      for path in local.admin_paths.hash :
      "${path} is not a bcrypt hash. Make one with `argocd-stack hash`."
      if !can(length([regex("^\\$2[abxy]?\\$\\d\\d\\$[./A-Za-z0-9]{53}\\s*$", local.nodes[path].value)]))
    ],
    [
      for path in local.admin_paths.mtime :
      "${path} must be an RFC 3339 time, such as \"2025-01-31T12:00:00Z\"."
      if !can(length([timeadd(local.nodes[path].value, "0s")]))
    ],
  )
  argocd_secret_warnings = [
    for path in ["configs.secret.labels", "configs.secret.annotations"] :
    "${path} has no effect: Terraform creates argocd-secret, not the chart." if can(local.given[path])
  ]
}
