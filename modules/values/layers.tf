# Unwraps helm_values and merges it over the defaults. docs/architecture.md explains the idioms that
# keep this module's results known at plan time.

locals {
  list_kind = (
    can(length([regex("not a number", length(var.helm_values))])) ? local.unknown_when_planning :
    issensitive(var.helm_values) ? "sensitive" :
    can(length([concat(var.helm_values, [])])) ? "list" : "other"
  )
  # A helm_values that is unknown as a whole is refused, but `terraform validate` treats every variable as
  # unknown. Indexing by var.bootstrap makes this result unknown there too, so that validate skips the check.
  unknown_when_planning = ["unknown", "unknown"][var.bootstrap ? 0 : 1]

  items = [var.helm_values, []][local.list_kind == "list" ? 0 : 1]

  item_kinds = [
    for item in local.items : (
      !can(length([[0][item == null ? 1 : 0]])) ? "empty" :
      can(length([tostring(item)])) && !can(length([keys(item)])) ? "text" :
      can(length([regex("not a number", length(item))])) ? "unknown" :
      issensitive(item) ? "sensitive" :
      !can(keys(item)) ? "other" :
      !can(keys(item)[0]) ? "empty" :
      !can(length([item["argo-cd"]])) ? "unwrapped" : "wrapped"
    )
  ]
  bodies = {
    for index, item in local.items : index => item["argo-cd"] if local.item_kinds[index] == "wrapped"
  }
  body_kinds = {
    for index, body in local.bodies : index => (
      !can(length([[0][body == null ? 1 : 0]])) ? "empty" :
      can(length([tostring(body)])) && !can(length([keys(body)])) ? "text" :
      can(length([regex("not a number", length(body))])) ? "unknown" :
      issensitive(body) ? "sensitive" :
      can(keys(body)) ? "map" : "other"
    )
  }
  kinds = [for index, kind in local.item_kinds : lookup(local.body_kinds, index, kind)]

  # The items that are the text of a values file, and are known at plan time.
  texts = {
    for index, text in merge({ for index, item in local.items : index => item }, local.bodies) : index => text
    if local.kinds[index] == "text" && !can(length([regex("^not a number$", length(text))]))
  }

  example = "[{ argo-cd = { server = { replicas = 2 } } }]"
  shape_advice = {
    text      = "is text that is unknown until apply, so its keys cannot be checked nor its Secrets planned. Take the computed values out of the template, and give them in an item of their own, written as an object."
    unknown   = "is unknown as a whole until apply, so its keys cannot be checked nor its Secrets planned. Decode only the known text, and give the computed values in an item of their own, written as an object."
    sensitive = "is sensitive as a whole, so its secrets cannot be told from its settings. Decode the text without the secrets, and mark only the leaves in an item of their own, as in { argo-cd = { configs = { secret = { githubSecret = sensitive(var.webhook_secret) } } } }."
    unwrapped = "has no key \"argo-cd\". Chart values go under that key, as in ${local.example}. Give a values file as text, without yamldecode()."
    other     = "has the wrong shape. helm_values is a list of values files and objects, as in [file(\"values.yaml\")] or ${local.example}."
  }
  shape_problems = concat(
    local.list_kind == "list" ? [] : ["helm_values ${local.shape_advice[local.list_kind]}"],
    [
      for index, kind in local.kinds : "helm_values[${index}] ${local.shape_advice[kind]}"
      if !contains(["map", "empty"], kind) && !contains(keys(local.texts), tostring(index))
    ],
    flatten([for file in module.file : file.problems]),
  )
  item_warnings = flatten([
    [
      for index, siblings in merge(
        { for index, file in module.file : index => file.siblings },
        { for index, item in local.items : index => setsubtract(keys(item), ["argo-cd"]) if local.item_kinds[index] == "wrapped" },
      ) : [for key in siblings : "helm_values[${index}]: \"${key}\" is beside \"argo-cd\" and has no effect. Move it under \"argo-cd\"."]
    ],
    [for file in module.file : file.warnings],
  ])

  own_layers = concat(
    [for layer in var.defaults : layer if can(length([keys(layer)]))],
    [{ configs = { repositories = var.repositories, credentialTemplates = var.repository_credentials, clusterCredentials = local.cluster_input } }],
  )
  maps = merge(
    { for index, body in local.bodies : index => body if local.kinds[index] == "map" },
    { for index, file in module.file : index => file.values },
  )
  user_layers = [for index, kind in local.kinds : local.maps[index] if contains(keys(local.maps), tostring(index))]
}

module "file" {
  source   = "./file"
  for_each = toset(keys(local.texts))

  name = "helm_values[${each.key}]"
  text = local.texts[each.key]
}

module "merge" {
  source = "./merge"
  layers = concat(local.own_layers, local.user_layers)
}

locals {
  nodes = module.merge.nodes

  # Facts about each path, without the values: safe to print, and to use with try() and lookup().
  facts = {
    for path, node in local.nodes : path => {
      segments  = node.segments
      kind      = node.kind
      leaf      = node.leaf
      sensitive = node.sensitive
      empty     = node.empty
      on        = node.on
      off       = node.off
      from_user = node.layer >= length(local.own_layers)
    }
  }
  # The paths whose value is not empty. An unknown value counts as not empty.
  given = { for path, fact in local.facts : path => true if !fact.empty }

  # The maps that this module reads or edits. One that is absent reads as empty.
  section_paths = [
    "", "configs", "configs.cm", "configs.params", "configs.rbac", "configs.secret",
    "configs.secret.extra", "configs.secret.azureDevops", "configs.repositories",
    "configs.credentialTemplates", "configs.clusterCredentials", "notifications",
    "notifications.secret", "notifications.secret.items", "externalRedis", "redisSecretInit",
    "server", "server.certificateSecret", "repoServer", "repoServer.certificateSecret",
    "dex", "dex.certificateSecret",
  ]
  section = merge(
    { for path in local.section_paths : path => {} },
    { for path in local.section_paths : path => local.nodes[path].value if try(local.facts[path].kind, "") == "map" },
  )
  section_problems = [
    for path in local.section_paths : (
      local.facts[path].kind == "unknown"
      ? "${path} is unknown as a whole until apply. Write it as a map with known keys; its values may be unknown."
      : "${path} must be a map, not a ${local.facts[path].kind}."
    ) if can(local.given[path]) && try(local.facts[path].kind, "") != "map"
  ]

  # Labels and annotations for the Secrets that are made here, as text.
  metadata_paths = [
    "global.additionalLabels", "configs.repositoriesAnnotations", "configs.credentialTemplatesAnnotations",
    "externalRedis.secretAnnotations", "notifications.secret.labels", "notifications.secret.annotations",
    "server.certificateSecret.labels", "server.certificateSecret.annotations",
    "repoServer.certificateSecret.labels", "repoServer.certificateSecret.annotations",
    "dex.certificateSecret.labels", "dex.certificateSecret.annotations",
  ]
  metadata = merge(
    { for path in local.metadata_paths : path => {} },
    {
      for path in local.metadata_paths : path => try(tomap({ for key, value in local.nodes[path].value : key => tostring(value) }), {})
      if can(local.given[path])
    },
  )
  common_labels = merge(local.metadata["global.additionalLabels"], { "app.kubernetes.io/part-of" = "argocd" })
}
