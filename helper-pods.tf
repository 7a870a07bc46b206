# The chart server and the wait Job run the Argo CD image, wherever Argo CD's own pods may run.

locals {
  global = merge({ image = {} }, { for key, value in merge({}, module.values.merged.global) : key => value if key != "domain" && value != null })
  image  = merge(module.defaults.image, { imagePullPolicy = "IfNotPresent" }, { for key, value in local.global.image : key => value if value != null && value != "" })

  helper_pod = {
    image           = "${local.image.repository}:${local.image.tag}"
    imagePullPolicy = local.image.imagePullPolicy
    labels          = try(local.global.podLabels, {})
    annotations     = try(local.global.podAnnotations, {})
    spec = merge(
      { nodeSelector = merge({ "kubernetes.io/os" = "linux" }, try(local.global.nodeSelector, {})) },
      {
        for key, value in local.global : key => value
        if contains(["imagePullSecrets", "tolerations", "priorityClassName", "runtimeClassName", "securityContext", "hostAliases"], key)
      },
    )
  }
}
