output "attempt" {
  description = "Text for the handover's values. It changes, and says why, whenever the handover must run again."
  # The text includes the resourceVersion of the ConfigMap argocd-handover, which each handover changes. So the
  # same drift a second time still gives a new text.
  value = lookup(local.report, "outcome", "pending") == "pending" ? timestamp() : (
    length(local.findings) == 0 ? lookup(local.report, "attempt", "") :
    join("\n", concat(["After report ${data.kubernetes_config_map_v1.handover["report"].metadata[0].resource_version}:"], local.findings))
  )
}

output "application_exists" {
  description = "Whether the Application `argocd` exists, and so Argo CD's CRDs."
  value       = local.application_exists
}
