# Reads the catalogue. Each file is decoded only if the user gave a value that needs it.

locals {
  given = { for path, fact in var.facts : path => fact if fact.from_user && !fact.empty && path != "" }

  given_settings = {
    for path, fact in local.given : path => { map = fact.segments[1], key = fact.segments[2] }
    if length(fact.segments) == 3 && can(regex("^configs\\.(cm|params|rbac)\\.", path)) &&
    # modules/chart-keys reports a setting that is written as nested maps.
    !can(regex("\\.(create|annotations)$", path)) && !(fact.kind == "map" && !endswith(path, "\""))
  }
  env_lists = { for path, value in var.values : path => value if can(regex("^\\w+\\.(env|extraEnv)$", path)) && var.facts[path].kind == "list" }
  arg_lists = { for path, value in var.values : path => value if can(regex("^\\w+\\.extraArgs$", path)) && var.facts[path].kind == "list" }

  sets_argo_cd = length(local.given_settings) + length(local.env_lists) + length(local.arg_lists) > 0

  catalogue = {
    for name, part in {
      types      = { file = "catalogue/types.yaml", needed = length(local.given) > 0 }
      chart      = { file = "catalogue/chart.yaml", needed = length(local.given) > 0 }
      management = { file = "catalogue/self-management.yaml", needed = length(local.given) > 0 }
      settings   = { file = "catalogue/settings.yaml", needed = local.sets_argo_cd }
      variables  = { file = "../../charts/argocd/files/params.yaml", needed = local.sets_argo_cd }
      flags      = { file = "catalogue/flags.yaml", needed = length(local.arg_lists) > 0 }
    } : name => yamldecode(file("${path.module}/${part.file}")) if part.needed
  }

  rows = {
    cm = try(local.catalogue.settings.cm, {})
    params = merge(
      { for key, _ in merge(values(try(local.catalogue.variables, {}))...) : key => { type = "text" } },
      try(local.catalogue.settings.params, {}),
    )
    rbac = {}
  }

  # The components that run. A fault in another one stops nothing, so it only gets a warning.
  running = concat(
    ["global", "controller", "server", "repoServer", "applicationSet"],
    try(var.facts["notifications.enabled"].off, false) ? [] : ["notifications"],
    try(var.facts["redis.enabled"].off, false) || try(var.facts["redis-ha.enabled"].on, false) ? [] : ["redis"],
  )
}
