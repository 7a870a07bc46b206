# Values that would break the handover or lose data.

locals {
  # The Application takes over the bootstrap's objects by name. Under other names a second Argo CD
  # would run beside the first, and selectors cannot change in place.
  fixed_names = {
    "nameOverride"        = ["argocd"]
    "fullnameOverride"    = ["argocd", "", null]
    "controller.name"     = ["application-controller"]
    "server.name"         = ["server"]
    "repoServer.name"     = ["repo-server"]
    "redis.name"          = ["redis"]
    "applicationSet.name" = ["applicationset-controller"]
    "notifications.name"  = ["notifications-controller"]
  }

  redis_is_replicated = try(local.facts["redis-ha.enabled"].on, false)

  pipeline_paths = {
    account = "configs.cm.\"accounts.pipeline\""
    switch  = "configs.cm.\"accounts.pipeline.enabled\""
  }

  handover_problems = concat(
    [
      for path, allowed in local.fixed_names :
      "${path} must stay \"${allowed[0]}\": the handover finds Argo CD's objects by name, and would start a second copy. Remove it."
      if can(local.facts[path]) && !can(length([[0][contains(allowed, local.nodes[path].value) ? 0 : 1]]))
    ],
    [
      for path in ["namespaceOverride"] :
      "${path} would part Argo CD from its Secrets. Set the input namespace of both modules instead."
      if can(local.given[path]) && !can(length([[0][local.nodes[path].value == var.namespace ? 0 : 1]]))
    ],
    [
      for path, reason in {
        "configs.cm.create"     = "argocd-cm carries the pipeline account and the module's settings"
        "configs.rbac.create"   = "argocd-rbac-cm carries the pipeline's grant"
        "configs.params.create" = "argocd-cmd-params-cm tells the components where to find each other"
        "crds.keep"             = "removing the release would delete the CRDs, and every Application with them"
      } : "${path} must stay true: ${reason}. Remove it."
      if try(local.facts[path].off || local.facts[path].empty, false) || try(local.readable_values[path] == 0, false)
    ],
    [
      for path in ["controller.replicas", "repoServer.replicas"] :
      "${path} must be at least 1: without it Argo CD cannot sync itself, not even to undo this."
      if can(local.readable_values[path]) && !try(tonumber(local.readable_values[path]) >= 1, false)
    ],
    var.bundled_chart && can(local.given["externalRedis.host"]) && !try(local.facts["redis.enabled"].off, false) ? [
      "externalRedis.host needs redis.enabled set to false, or two Redis servers would be configured."
    ] : [],
    local.redis_is_replicated && can(local.given["externalRedis.host"]) ? [
      "externalRedis.host needs redis-ha.enabled set to false, which high_availability turns on. Otherwise Argo CD would not use that host."
    ] : [],
    [
      for path in ["redis-ha.auth", "redis-ha.haproxy.enabled"] :
      "${path} must stay true: Argo CD logs in to Redis, through the proxy. Remove it."
      if local.redis_is_replicated && try(local.facts[path].off, false) && var.bundled_chart
    ],
    [for key in ["bootstrapFor", "firstInstall"] : "${key} is internal to the modules. Remove it." if try(local.facts[key].from_user, false)],
    can(length([regex("(^|,)\\s*apiKey\\s*(,|$)", local.nodes[local.pipeline_paths.account].value)])) ? [] : [
      "${local.pipeline_paths.account} must include apiKey, or the pipeline's token stops working. Remove the value that overwrites it."
    ],
    can(local.given[local.pipeline_paths.switch]) && !can(length([regex("^(1|t|T|true|True|TRUE)$", local.nodes[local.pipeline_paths.switch].value)])) ? [
      "${local.pipeline_paths.switch} turns off the account that Terraform's other modules use. Remove it."
    ] : [],
  )
}
