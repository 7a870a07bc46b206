# Compares the cluster with what the last handover left. The Helm provider would notice only changes to its
# inputs.

data "kubernetes_config_map_v1" "handover" {
  for_each = { report = "argocd-handover", record = "argocd-handover-record", application = "argocd-handover-application" }

  metadata {
    name      = each.value
    namespace = var.namespace
  }
}

locals {
  report             = coalesce(data.kubernetes_config_map_v1.handover["report"].data, {})
  record             = coalesce(data.kubernetes_config_map_v1.handover["record"].data, {})
  application_exists = length(coalesce(data.kubernetes_config_map_v1.handover["application"].data, {})) > 0

  wanted = jsondecode(lookup(local.report, "wanted", "{}"))
  # "Kind/name" => the object as it should be.
  expected = merge(
    jsondecode(lookup(local.record, "objects", "{}")),
    { for field, kind in { spec = "Application", project = "AppProject" } : "${kind}/argocd" => { spec = local.wanted[field] } if can(local.wanted[field]) },
  )

  # The objects without which Argo CD cannot heal itself, each with its API version.
  watched = {
    "AppProject/argocd"                                = "argoproj.io/v1alpha1"
    "Application/argocd"                               = "argoproj.io/v1alpha1"
    "ClusterRole/argocd-application-controller"        = "rbac.authorization.k8s.io/v1"
    "ClusterRoleBinding/argocd-application-controller" = "rbac.authorization.k8s.io/v1"
    "ConfigMap/argocd-cm"                              = "v1"
    "Deployment/argocd-chart-server"                   = "apps/v1"
    "Deployment/argocd-repo-server"                    = "apps/v1"
    "Role/argocd-application-controller"               = "rbac.authorization.k8s.io/v1"
    "RoleBinding/argocd-application-controller"        = "rbac.authorization.k8s.io/v1"
    "Service/argocd-chart-server"                      = "v1"
    "Service/argocd-repo-server"                       = "v1"
    "ServiceAccount/argocd-application-controller"     = "v1"
    "StatefulSet/argocd-application-controller"        = "apps/v1"
  }
  is_read = {
    for key, api in local.watched : key => contains(keys(local.expected), key) && (local.application_exists || !startswith(api, "argoproj.io"))
  }
}

# Reads the watched objects. For one that is not expected, or whose CRD may be gone, it lists the ConfigMaps
# named "-" instead, of which there are none. for_each cannot leave those out, because the record is unknown
# until the first apply.
data "kubernetes_resources" "live" {
  for_each = { for key, api in local.watched : key => api if var.cluster_wide }

  api_version    = local.is_read[each.key] ? each.value : "v1"
  kind           = local.is_read[each.key] ? split("/", each.key)[0] : "ConfigMap"
  namespace      = var.namespace
  field_selector = "metadata.name=${local.is_read[each.key] ? split("/", each.key)[1] : "-"}"
}
