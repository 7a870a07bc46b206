output "revision" {
  description = "Changes whenever the Job may have run, and is unknown until then."
  value       = helm_release.this.metadata.revision
}

output "report" {
  description = "For the root module with `in_state = false`: the Job's `checksums`, `redisChecksum` and `keyFingerprint`."
  value       = merge({ checksums = "{}", redisChecksum = "", keyFingerprint = "" }, data.kubernetes_config_map_v1.report[*].data...)
}
