# With openshift.enabled, the official chart keeps the fixed user and group ids of its defaults, which
# OpenShift refuses. A null removes each of them. An id that the caller gave stays.

locals {
  openshift = var.enabled && try(tobool(var.values.openshift.enabled) == true, false)

  no_user  = { runAsUser = null }
  no_group = { fsGroup = null }

  # The sections are picked with `for`, because try() would make a whole section unknown if one value in it is.
  given      = { for name in ["dex", "redis", "redis-ha", "server"] : name => merge({}, [for key, value in var.values : value if key == name && local.openshift]...) }
  haproxy    = merge({}, [for key, value in local.given["redis-ha"] : value if key == "haproxy"]...)
  extensions = merge({}, [for key, value in local.given.server : value if key == "extensions"]...)

  sections = {
    dex = merge(local.given.dex, {
      containerSecurityContext = merge(local.no_user, try(local.given.dex.containerSecurityContext, {}))
    })
    redis = merge(local.given.redis, {
      securityContext = merge(local.no_user, try(local.given.redis.securityContext, {}))
    })
    redis-ha = merge(local.given["redis-ha"], {
      securityContext          = merge(local.no_user, local.no_group, try(local.given["redis-ha"].securityContext, {}))
      containerSecurityContext = merge(local.no_user, try(local.given["redis-ha"].containerSecurityContext, {}))
      haproxy = merge(local.haproxy, {
        securityContext = merge(local.no_user, local.no_group, try(local.haproxy.securityContext, {}))
      })
    })
    server = merge(local.given.server, {
      extensions = merge(local.extensions, {
        containerSecurityContext = merge(local.no_user, try(local.extensions.containerSecurityContext, {}))
      })
    })
  }

  openshift_values = { for name, section in local.sections : name => section if local.openshift }
}
