output "attempt" {
  description = "Text for the handover's values. It changes, and says why, whenever the handover must run again."
  # The report's version differs after each handover, so the same fault twice is still a change.
  value = lookup(local.report, "outcome", "pending") == "pending" ? timestamp() : (
    length(local.findings) == 0 ? lookup(local.report, "attempt", "") :
    join("\n", concat(["After report ${data.kubernetes_config_map_v1.handover["report"].metadata[0].resource_version}:"], local.findings))
  )
}
