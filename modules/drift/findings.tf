locals {
  automated = can(local.wanted.spec.syncPolicy.automated)

  read        = [for key in keys(data.kubernetes_resources.live) : key if local.is_read[key]]
  live        = { for key in local.read : key => data.kubernetes_resources.live[key].objects[0] if can(data.kubernetes_resources.live[key].objects[0]) }
  application = try(local.live["Application/argocd"], null)

  # The provider fills in every absent field with null, and turns some numbers into text. Without
  # nulls and punctuation, the JSON of its object equals that of the API's.
  padding = "/\"[$\\w]+\":(null|\\{)|[{},\"]/"

  # The fields whose edit counts. Argo CD's own workloads are judged by their pods instead, since
  # restarts and autoscalers edit them. The handover chart compares the same fields at apply time.
  essence = {
    for side, objects in { live = local.live, expected = local.expected } : side => {
      for key in keys(local.live) : key => replace(jsonencode({
        spec     = [for _ in range(startswith(key, "App") ? 1 : 0) : objects[key].spec]
        pods     = [for _ in range(key == "Deployment/argocd-chart-server" ? 1 : 0) : [objects[key].spec.replicas, objects[key].spec.template.spec]]
        service  = [for _ in range(startswith(key, "Service/") ? 1 : 0) : [try(objects[key].spec.selector, null), try(objects[key].spec.ports, null)]]
        rules    = try(objects[key].rules, null)
        subjects = try(objects[key].subjects, null)
      }), local.padding, "")
    }
  }

  application_was_edited = local.application == null ? false : anytrue([
    try(local.application.spec.source.helm.values, "") != local.wanted.spec.source.helm.values,
    anytrue([for key, value in local.wanted.labels : try(local.application.metadata.labels[key], null) != value]),
    can(local.application.metadata.annotations["argocd.argoproj.io/skip-reconcile"]),
    # An empty `automated` switches auto-sync on, and the provider shows an absent one the same way.
    !local.automated && can(regex("\"f:syncPolicy\":\\{(\"\\.\":\\{\\},)?\"f:automated\"", jsonencode(local.application.metadata.managedFields))),
  ])

  findings = distinct(concat(
    local.application_exists ? [] : ["Application/argocd is gone"],
    length(local.record) > 0 ? [] : ["ConfigMap/argocd-handover-record is gone"],
    [for key in local.read : "${key} is gone" if try(local.live[key].metadata.deletionTimestamp, null) != null || !contains(keys(local.live), key)],
    [for key in keys(local.live) : "${key} was edited" if local.essence.live[key] != local.essence.expected[key]],
    local.application_was_edited ? ["Application/argocd was edited"] : [],
    # With manual syncs an apply waits for nothing, so it could not cure these.
    [
      for key, object in local.live : "${key} has no ready pod"
      if local.automated && can(regex("^(Deployment|StatefulSet)/", key)) && try(coalesce(object.status.readyReplicas), 0) == 0
    ],
    [
      for condition in try(concat(local.application.status.conditions, []), []) : "Application/argocd has a ${condition.type}"
      if local.automated && endswith(condition.type, "Error")
    ],
    # This also holds in any plan that changes them. Alone, it shows that another state was applied since.
    try(local.wanted.spec.source.helm.values, "") == var.chart_values ? [] : ["the chart values differ"],
  ))
}
