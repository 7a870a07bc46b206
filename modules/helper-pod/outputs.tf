output "values" {
  description = "The `pod` values of the charts that run such a pod."
  value = {
    image           = "${local.image.repository}:${local.image.tag}"
    imagePullPolicy = local.image.imagePullPolicy
    labels          = try(local.global.podLabels, {})
    annotations     = try(local.global.podAnnotations, {})
    networkPolicy   = try(tobool(local.global.networkPolicy.create) != false, true)
    spec = merge(
      { nodeSelector = merge({ "kubernetes.io/os" = "linux" }, try(local.global.nodeSelector, {})) },
      {
        for key, value in local.global : key => value
        if contains(["imagePullSecrets", "tolerations", "priorityClassName", "runtimeClassName", "securityContext", "hostAliases"], key)
      },
    )
  }
}
