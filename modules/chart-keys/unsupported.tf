# Official keys that the bundled chart would drop.

locals {
  bundled = yamldecode(length(local.official_in_use) > 0 ? file("${path.module}/../../charts/argocd/values.yaml") : "{}")

  official_in_use = {
    for path, fact in var.facts : path => fact
    if fact.from_user && !fact.empty && can(local.official_keys[path]) &&
    !anytrue([for handled in var.handled : startswith("${path}.", "${handled}.")])
  }
  ancestors = {
    for path, fact in local.official_in_use :
    path => [for depth in range(length(fact.segments)) : join(".", slice(fact.segments, 0, depth + 1))]
  }

  # Whether the bundled chart has each key. Five levels are enough, since no official key is deeper.
  implemented = {
    for path, fact in local.official_in_use : path => [
      can(local.bundled[fact.segments[0]]),
      can(local.bundled[fact.segments[0]][fact.segments[1]]),
      can(local.bundled[fact.segments[0]][fact.segments[1]][fact.segments[2]]),
      can(local.bundled[fact.segments[0]][fact.segments[1]][fact.segments[2]][fact.segments[3]]),
      can(local.bundled[fact.segments[0]][fact.segments[1]][fact.segments[2]][fact.segments[3]][fact.segments[4]]),
    ][length(fact.segments) - 1]
  }

  # Which features are off. Two defaults differ from the official chart's: there is no Dex, and redisSecretInit
  # is always off because the modules make the Redis password.
  switch_defaults = merge(local.official_keys, { "dex.enabled" = "off" })
  is_off = {
    for feature in distinct(flatten(values(local.ancestors))) : feature => feature == "redisSecretInit" || try(
      var.facts["${feature}.enabled"].off || var.facts["${feature}.enabled"].empty,
      local.switch_defaults["${feature}.enabled"] != "on",
      false,
    )
  }

  # These keys are accepted and have no effect. They only tune dynamicClusterDistribution or a certificate, and
  # turning either of those on is refused.
  inert = ["controller.heartbeatTime", "controller.deploymentAnnotations", "controller.deploymentLabels", "global.certificateAnnotations"]

  unsupported = concat(
    [
      for path, fact in local.official_in_use : path
      if !local.implemented[path] && !contains(local.inert, path) &&
      !(fact.off && local.switch_defaults[path] != "on") &&
      !anytrue([for feature in local.ancestors[path] : local.is_off[feature]])
    ],
    [for path in ["configs.cm.\"dex.config\""] : path if try(!var.facts[path].empty, false)],
  )
}
