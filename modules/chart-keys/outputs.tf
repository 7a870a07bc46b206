output "unsupported" {
  description = "Official keys that have an effect there, and that the bundled chart does not implement."
  value       = local.unsupported
}

output "unknown" {
  description = "One message for each key that the official chart lacks too, with the likely intent."
  value = [
    for path, entry in local.unknown : join(" ", compact([
      "${path} is not a key of the chart.",
      strcontains(entry.key, ".") && local.hints[path] != null ? "Write it as nested maps." : "",
      try("Did you mean ${local.hints[path]}?", ""),
    ]))
  ]
}

output "misshapen" {
  description = "Paths where the chart needs a map and the values have something else."
  value = [
    for path, fact in var.facts : path
    if fact.from_user && can(local.official_parents[path]) && contains(["scalar", "list"], fact.kind)
  ]
}

output "misplaced_secrets" {
  description = "Paths that are named like a secret, at or under a key that the chart does not read."
  value       = local.misplaced_secrets
}
