# Secrets that a component reads by name: notifications, certificates and external Redis.

locals {
  notification_paths = {
    for path, fact in local.facts : fact.segments[3] => path
    if length(fact.segments) == 4 && startswith(path, "notifications.secret.items.") && fact.kind != "null"
  }
  own_notifications_secret = try(local.facts["notifications.secret.create"].off && local.facts["notifications.secret.create"].from_user, false)
  notification_secrets = [
    for source in ["notifications.secret.items"] : {
      source      = source
      name        = try(coalesce(tostring(local.nodes["notifications.secret.name"].value)), "argocd-notifications-secret")
      type        = "Opaque"
      labels      = local.metadata["notifications.secret.labels"]
      annotations = local.metadata["notifications.secret.annotations"]
      data        = { for key, path in local.notification_paths : key => try(tostring(local.nodes[path].value), "") }
    } if length(local.notification_paths) > 0 && !local.own_notifications_secret
  ]

  certificate_names = { server = "argocd-server-tls", repoServer = "argocd-repo-server-tls", dex = "argocd-dex-server-tls" }
  certificates = {
    for component, name in local.certificate_names : "${component}.certificateSecret" => name
    if try(local.facts["${component}.certificateSecret.enabled"].on, false) &&
    !try(local.facts["${component}.certificate.enabled"].on, false) # cert-manager writes that Secret.
  }
  certificate_secrets = [
    for path, name in local.certificates : {
      source      = path
      name        = name
      type        = "kubernetes.io/tls"
      labels      = local.metadata["${path}.labels"]
      annotations = local.metadata["${path}.annotations"]
      data = {
        for field, file in { ca = "ca.crt", crt = "tls.crt", key = "tls.key" } : file => try(trimprefix(local.nodes["${path}.${field}"].value, "\ufeff"), "")
        if can(local.given["${path}.${field}"])
      }
    }
  ]
  # The chart sets these parameters when certificateSecret.enabled is on. This module takes that key out of the
  # values, so it must set them itself.
  strict_tls_params = {
    for path, param in {
      "repoServer.certificateSecret" = "server.repo.server.strict.tls"
      "dex.certificateSecret"        = "server.dex.server.strict.tls"
    } : param => true if can(local.certificates[path]) && !var.bootstrap
  }

  redis_fields     = [for field in ["username", "password"] : field if can(local.given["externalRedis.${field}"])]
  own_redis_secret = can(local.given["externalRedis.existingSecret"])
  redis_secrets = [
    for source in ["externalRedis"] : {
      source = source
      # The official chart names this Secret argocd-redis, but the bootstrap uses that name for its own password.
      name        = "${local.name_prefix}-external-redis"
      type        = "Opaque"
      labels      = {}
      annotations = local.metadata["externalRedis.secretAnnotations"]
      data        = { for field in local.redis_fields : "redis-${field}" => try(tostring(local.nodes["externalRedis.${field}"].value), "") }
    } if length(local.redis_fields) > 0 && !local.own_redis_secret
  ]

  component_problems = flatten([
    [
      for path in keys(local.certificates) : [
        for field in ["crt", "key"] : "${path}.enabled needs ${path}.${field}." if !can(local.given["${path}.${field}"])
      ]
    ],
    [
      for path in ["redis-ha.redisPassword", "redis-ha.sentinel.password"] :
      "${path} would be readable in the Application. Leave it out: the bootstrap makes the Redis password. For another, name a Secret in existingSecret."
      if can(local.given[path])
    ],
  ])
  component_warnings = concat(
    length(local.notification_paths) > 0 && local.own_notifications_secret ? ["notifications.secret.items has no effect while notifications.secret.create is false."] : [],
    [for field in local.redis_fields : "externalRedis.${field} has no effect: externalRedis.existingSecret provides redis-${field}." if local.own_redis_secret],
  )
}
