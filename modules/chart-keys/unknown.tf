# Keys that no chart reads.

locals {
  parent_of = {
    for path, fact in var.facts : path => join(".", slice(fact.segments, 0, length(fact.segments) - 1))
    if fact.from_user && path != ""
  }

  # The unknown keys whose parent is known. Whatever lies below an unknown key is not reported again.
  unknown = {
    for path, parent in local.parent_of : path => {
      parent = parent
      key    = var.facts[path].segments[length(var.facts[path].segments) - 1]
    }
    if can(local.official_parents[parent]) && can(var.facts[parent]) && !contains(["bootstrapFor", "firstInstall"], path) &&
    !can(local.official_keys[path]) && !can(local.official_parents[path])
  }

  secret_key_pattern = "(?i)(password|privateKey|clientCertKey|bearerToken|(client|github|gitlab|gogs|bitbucketServer)Secret)$"
  misplaced_secrets = flatten([
    for path, fact in var.facts : [
      for unknown in keys(local.unknown) : path if startswith("${path}.", "${unknown}.")
    ] if fact.kind == "scalar" && !fact.empty && !fact.on && !fact.off && can(regex(local.secret_key_pattern, path))
  ])

  # Keys of older chart versions and of other charts, each with the key to use instead.
  successors = {
    "server.config"                 = "configs.cm"
    "server.configEnabled"          = "configs.cm.create"
    "server.rbacConfig"             = "configs.rbac"
    "server.insecure"               = "configs.params.\"server.insecure\""
    "controller.logLevel"           = "configs.params.\"controller.log.level\""
    "controller.logFormat"          = "configs.params.\"controller.log.format\""
    "server.logLevel"               = "configs.params.\"server.log.level\""
    "server.logFormat"              = "configs.params.\"server.log.format\""
    "repoServer.logLevel"           = "configs.params.\"reposerver.log.level\""
    "repoServer.logFormat"          = "configs.params.\"reposerver.log.format\""
    "applicationSet.logLevel"       = "configs.params.\"applicationsetcontroller.log.level\""
    "applicationSet.logFormat"      = "configs.params.\"applicationsetcontroller.log.format\""
    "server.ingress.hosts"          = "server.ingress.hostname"
    "server.ingress.paths"          = "server.ingress.path"
    "server.ingress.className"      = "server.ingress.ingressClassName"
    "configs.knownHosts"            = "configs.ssh.knownHosts"
    "configs.tlsCerts"              = "configs.tls.certificates"
    "configs.gpgKeys"               = "configs.gpg.keys"
    "configs.repositoryCredentials" = "configs.credentialTemplates"
    "configs.url"                   = "configs.cm.url"
    "installCRDs"                   = "crds.install"
    "applicationSet.env"            = "applicationSet.extraEnv"
    "notifications.env"             = "notifications.extraEnv"
    "argo-cd"                       = "its content, without the second argo-cd"
  }

  # To suggest the key that was meant, paths are compared without case, separators, a plural or the prefix
  # "extra".
  loose_pattern = "/[-_\"]|s\\b|\\bextra/"
  by_loose_spelling = {
    for path in concat(keys(local.official_keys), keys(local.official_parents)) :
    replace(lower(path), local.loose_pattern, "") => path... if length(local.unknown) > 0
  }

  hints = {
    for path, entry in local.unknown : path => try(
      local.successors[path],
      local.by_loose_spelling[replace(lower(path), local.loose_pattern, "")][0],
      local.by_loose_spelling[replace(lower(replace(path, "replicaCount", "replicas")), local.loose_pattern, "")][0],
      flatten([
        for parent in ["${entry.parent}.ingress", "configs", "global", "server"] :
        lookup(local.by_loose_spelling, replace(lower("${parent}.${entry.key}"), local.loose_pattern, ""), [])
        if entry.parent == "" || parent == "server.ingress"
      ])[0],
      trimprefix("${entry.parent}.${module.nearest.names[path]}", "."),
      null,
    )
  }
}

module "nearest" {
  source = "../nearest"
  unknown = {
    for path, entry in local.unknown : path => {
      name = entry.key
      among = flatten([
        for line in local.official_lines : (
          line.parent == entry.parent ? regexall("([\\w-]+)=?\\w*", line.keys) :
          regexall("^${entry.parent == "" ? "" : "${entry.parent}\\."}([\\w-]+)", line.parent)
        )
      ])
    }
  }
}
